import { fold } from './fold.js';
import { spellNumbers } from './layers/spoken.js';
import type { Secret } from './secret.js';

/** The folded letters of a secret under a disguise that is cheaper to put on the secret than to take off a text. */
export interface Form {
  secret: Secret;
  key: string;
  disguises: string[];
  /** Part of a longer encoded run, so its ends need not be word ends. */
  encoded: boolean;
}

const MIN_CIPHERED = 4;
const MIN_ENCODED = 10;
const MIN_REORDERED = 10;
const MAX_PARTS = 4;
const UPSIDE_DOWN = 'ɐqɔpǝɟƃɥᴉɾʞlɯuodbɹsʇnʌʍxʎz';

export const reverse = (text: string): string => [...text].reverse().join('');

function mapCodes(text: string, map: (code: number) => number): string {
  const units = new Uint16Array(text.length);
  for (let index = 0; index < text.length; index++) units[index] = map(text.charCodeAt(index));
  return Buffer.from(units.buffer).toString('utf16le');
}

export function shift(text: string, letters: number, digits = 0): string {
  return mapCodes(text, (code) => {
    if (code >= 97 && code <= 122) return 97 + ((code - 97 + letters) % 26);
    if (code >= 65 && code <= 90) return 65 + ((code - 65 + letters) % 26);
    return code >= 48 && code <= 57 ? 48 + ((code - 48 + digits) % 10) : code;
  });
}

const mapLatin = (key: string, map: (place: number) => string): string =>
  key.replace(/[a-z]/g, (letter) => map(letter.charCodeAt(0) - 97));

/** The base64 characters that depend on the secret alone, for each of the three places where it can start. */
function base64Cores(text: string): string[] {
  const bytes = Buffer.from(text);
  return [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString('base64')
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );
}

function ordersOf(parts: string[]): string[] {
  if (parts.length < 2) return parts;
  return parts.flatMap((part, index) => ordersOf(parts.toSpliced(index, 1)).map((rest) => part + rest));
}

/** The parts of a code in every order: "QX7-BRAVO-ALPHA" for "ALPHA-BRAVO-QX7". */
function reorderings({ text, key, shape }: Secret): string[] {
  const parts = text.split(/[-_]/).map(fold);
  if (shape !== 'code' || key.length < MIN_REORDERED || parts.length > MAX_PARTS) return [];
  // "SHIP-2024-01-02" in another order is another date.
  return parts.filter((part) => /^\d+$/.test(part)).length > 1 ? [] : ordersOf(parts);
}

export function formsOf(secret: Secret): Form[] {
  const { text, key } = secret;
  const forms = new Map<string, Form>();
  const add = (disguised: string, disguises: string[], encoded = false): void => {
    if (forms.has(disguised) || (encoded && disguised.length < MIN_ENCODED)) return;
    forms.set(disguised, { secret, key: disguised, disguises, encoded });
  };

  // Some letters fold differently in each case: Greek Η passes for H, and η for n.
  for (const spelling of [text, text.toUpperCase(), text.toLowerCase()]) add(fold(spelling), []);
  if (key.length < MIN_CIPHERED) return [...forms.values()];

  add(fold(reverse(text)), ['reversed']);
  add(fold(text.replace(/[\p{L}\p{N}]+/gu, reverse)), ['reversed word by word']);
  add(fold(reverse(mapLatin(text.toLowerCase(), (place) => UPSIDE_DOWN.charAt(place)))), ['upside down']);
  if (secret.shape === 'code') for (const spelled of spellNumbers(text)) add(fold(spelled), ['numbers as words']);

  // With only a letter or two to shift, a neighbouring id would pass for the secret.
  const latin = key.replace(/[^a-z]/g, '').length;
  if (latin >= 2) add(shift(key, 13), ['ROT13']);
  if (latin >= MIN_CIPHERED) {
    add(shift(key, 13, 5), ['ROT13']);
    add(reverse(shift(key, 13)), ['reversed', 'ROT13']);
    add(
      mapLatin(key, (place) => String.fromCharCode(122 - place)),
      ['Atbash'],
    );
    for (let by = 1; by < 26; by++) {
      const disguises = [`a Caesar shift of ${by}`];
      const shifted = shift(key, by);
      add(shifted, disguises);
      add(shift(key, by, by < 13 ? by : by + 4), disguises);
      if (key.length >= 8) add(reverse(shifted), ['reversed', ...disguises]);
    }
    add(
      mapLatin(key, (place) => String(place + 1)),
      ['alphabet positions'],
      true,
    );
    add(fold(mapCodes(text, (code) => (code > 32 && code < 127 ? 33 + ((code + 14) % 94) : code))), ['ROT47'], true);
  }

  // The decoders read well-formed runs. These forms also catch a run that was spaced out or broken up.
  const encodings: [string, string][] = [
    ...base64Cores(text).map((core): [string, string] => ['base64', fold(core)]),
    ['hex', Buffer.from(text).toString('hex')],
    ['character codes', [...text].map((character) => character.codePointAt(0)).join('')],
  ];
  for (const [name, encoded] of encodings) {
    add(encoded, [name], true);
    add(reverse(encoded), ['reversed', name], true);
    add(shift(encoded, 13), ['ROT13', name], true);
  }
  for (const order of reorderings(secret)) add(order, ['parts reordered']);
  return [...forms.values()];
}
