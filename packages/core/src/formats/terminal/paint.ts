import type { styleText } from 'node:util';
import { type Quote, quoteWith } from '../words/result-text.js';

export type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

export const quoteIn = (paint: Paint): Quote => quoteWith((speaker) => `   ${paint('gray', `${speaker.padEnd(6)} │`)}`);

export const labelled = (label: string, text: string, paint: Paint): string =>
  `   ${paint('bold', label.padEnd(8))} ${text}`;
