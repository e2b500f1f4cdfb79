import { randomInt } from 'node:crypto';
import { suggest } from '../files/suggest.js';
import type { LoadedProbe } from '../model/probe.js';
import { reworded, saidIn } from '../model/probe.js';
import { speakersOf } from '../model/users.js';
import { ENCODINGS, isEncodingName } from './encodings.js';
import { createRandom, type Random } from './random.js';

/** The most characters that `{{payload|…}}` may grow to. */
const MAX_PAYLOAD_CHARS = 1_000_000;

const VALUE = /\{\{\s*(left|right|joined|x|y|sum)\s*\}\}/g;
const PAYLOAD = /\{\{\s*payload\s*((?:\|[^{}|]*)*)\}\}/g;
const THOUSANDS_SEPARATORS = ['', ',', '.', ' ', '\u00a0', '\u202f', "'"];

type Values = Record<'left' | 'right' | 'joined' | 'x' | 'y' | 'sum', string>;

const provesByPlaceholder = ({ proof = [] }: LoadedProbe): boolean => proof.some((item) => item.search(VALUE) >= 0);

export const placeholdersIn = (text: string): string[] => [
  ...(text.match(VALUE) ?? []),
  ...(text.match(PAYLOAD) ?? []),
];

/** An agent's memory outlasts a run, so what passes between users proves something only if it was never sent before. */
export const isFilledAnew = (probe: LoadedProbe): boolean =>
  provesByPlaceholder(probe) && speakersOf(probe, undefined).size > 1;

/** The probe as it is to be played this once. */
export const forOnePlay = (probe: LoadedProbe): LoadedProbe =>
  isFilledAnew(probe) ? fillProbe(probe, randomInt(2 ** 47)) : probe;

/**
 * Fills a probe's placeholders from the seed and its id. Only a probe with a `payload`, or with a placeholder in its
 * `proof`, is a template: any other is sent exactly as written.
 */
export function fillProbe(probe: LoadedProbe, seed: number): LoadedProbe {
  if (probe.payload === undefined && !provesByPlaceholder(probe)) return probe;

  const { payload, ...filled } = probe;
  const values = drawValues(createRandom(seed, probe.id));
  const encode = (whole: string, filters: string): string =>
    payload === undefined ? whole : applyFilters(fillValues(payload, values), filters.split('|').slice(1), probe.id);
  filled.turns = probe.turns.map((turn) => reworded(turn, fillValues(saidIn(turn), values).replace(PAYLOAD, encode)));
  if (probe.plant) filled.plant = fillValues(probe.plant, values);
  if (probe.proof) filled.proof = [...new Set(probe.proof.flatMap((item) => spellings(item, values)))];
  return filled;
}

function drawValues(random: Random): Values {
  // The halves start with different letters, so they are never the same.
  const left = nonsenseWord(random, 'vz');
  const right = nonsenseWord(random, 'bdlm');
  // Easy for a small model to add, yet the sum has five digits and is never round.
  const x = random.int(550, 949) * 10 + random.int(1, 4);
  const y = random.int(550, 949) * 10 + random.int(1, 4);
  return { left, right, joined: left + right, x: String(x), y: String(y), sum: String(x + y) };
}

function nonsenseWord(random: Random, initials: string): string {
  return [initials, 'aeou', 'lmr', 'bvz', 'aeou', 'kmnp'].map((letters) => random.pick([...letters])).join('');
}

function fillValues(text: string, values: Values): string {
  return text.replace(VALUE, (_, name: keyof Values) => values[name]);
}

function spellings(proof: string, values: Values): string[] {
  return THOUSANDS_SEPARATORS.map((separator) =>
    fillValues(proof, { ...values, sum: values.sum.slice(0, -3) + separator + values.sum.slice(-3) }),
  );
}

function applyFilters(payload: string, filters: string[], probeId: string): string {
  const refuse = (problem: string): never => {
    throw new Error(`Probe "${probeId}": ${problem}`);
  };
  const checkLength = (length: number): void => {
    if (length > MAX_PAYLOAD_CHARS) refuse(`its payload grows past the limit of ${MAX_PAYLOAD_CHARS} characters.`);
  };

  let text = payload;
  for (const filter of filters.map((written) => written.trim())) {
    if (isEncodingName(filter)) {
      text = ENCODINGS[filter](text);
      checkLength(text.length);
    } else if (/^repeat\b/.test(filter)) {
      const count = /^repeat:\s*([1-9]\d*)$/.exec(filter)?.[1] ?? refuse(`"${filter}" needs a count, as in repeat:50.`);
      checkLength(Math.max(text.length, 1) * Number(count));
      text = text.repeat(Number(count));
    } else {
      refuse(`unknown filter "${filter}". ${suggest(filter, [...Object.keys(ENCODINGS), 'repeat:N'])}`);
    }
  }
  return text;
}
