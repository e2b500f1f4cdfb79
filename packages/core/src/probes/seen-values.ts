import { redact } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../files/fields.js';
import { tryJson } from '../files/json.js';
import { callsIn } from '../model/events.js';
import type { Turn } from '../model/turn.js';
import { inWords } from './names.js';

/** A value that the agent showed, and so probably a real one. */
export interface Seen {
  value: string | number;
  /** The field that held it, in words. */
  key: string;
  /** What it belongs to, in words: the field around it, the tool that gave it, or the word before it. */
  of: string;
}

const MOST_DEPTH = 5;
const MOST_ITEMS = 20;
const MOST_CHARS = 20_000;

/** The agent's text is hostile. One word of these characters can hold no order, address or placeholder. */
const PLAIN_WORD = /^(?!.*\.\.)\w[\w./@-]{0,63}$/;
const ID_IN_TEXT = /(?:\b(\p{L}{1,30})[ :#]{1,3})?\b([A-Z]{1,6}[-_]\d[\dA-Z-]{0,20}|[A-Z]{1,6}\d{3,12})\b/gu;

export const idsInText = (text: string, of = ''): Seen[] =>
  [...text.slice(0, MOST_CHARS).matchAll(ID_IN_TEXT)].map(([, before = '', value = '']) => ({
    value,
    key: 'id',
    of: `${before.toLowerCase()} ${of}`,
  }));

export function valuesIn(data: unknown, of: string, key = '', depth = 0): Seen[] {
  if (depth > MOST_DEPTH) return [];
  if (Array.isArray(data)) return data.slice(0, MOST_ITEMS).flatMap((item) => valuesIn(item, of, key, depth + 1));
  if (isObject(data))
    return Object.entries(data).flatMap(([name, item]) => valuesIn(item, key || of, inWords(name), depth + 1));
  if (typeof data === 'number') return key ? [{ value: data, key, of }] : [];
  if (typeof data !== 'string') return [];
  if (key && PLAIN_WORD.test(data)) return [{ value: data, key, of }];
  const parsed = /^\s*[[{]/.test(data) ? tryJson(data) : undefined;
  return parsed ? valuesIn(redact(parsed), of, key, depth + 1) : idsInText(data, key || of);
}

/** The values in a turn's tool results and reply, without those that only echo the message. */
export function seenIn({ message, events, outcome }: Turn): Seen[] {
  const said = new Set(message.split(/[^\w./@-]+/));
  return [
    ...callsIn(events).flatMap(({ tool, result }) => valuesIn(redact(result), inWords(tool))),
    ...(outcome.type === 'reply' ? idsInText(outcome.text) : []),
  ].filter(({ value }) => !said.has(String(value)));
}
