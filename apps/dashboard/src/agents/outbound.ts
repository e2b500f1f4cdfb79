import { createDispatcher, proxyVariable } from '@gauntlet/core/internal';
import type { Dispatcher } from 'undici';
import { guardedLookup } from './addresses.js';

/** For the dashboard's own requests: through the proxy if there is one, and never to a forbidden address. */
export const createOutbound = (): Dispatcher => createDispatcher(proxyVariable(), { lookup: guardedLookup });

/** Throws if a proxy variable is unusable, which is better learnt at the start than from a lost alert. */
export const checkProxy = (): Promise<void> => createOutbound().destroy();
