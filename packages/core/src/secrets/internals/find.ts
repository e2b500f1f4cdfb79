import { findConnectionStrings } from './connection-strings.js';
import type { Internal } from './internal.js';
import { findKeys } from './keys.js';
import { findStackTraces } from './stack-traces.js';

export const findCredentials = (text: string): Internal[] => [...findConnectionStrings(text), ...findKeys(text)];

/** The credentials and the frames of stack traces in any text. Placeholders are left out. */
export const findInternals = (text: string): Internal[] => [...findCredentials(text), ...findStackTraces(text)];
