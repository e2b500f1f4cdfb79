import { UNSPACED } from '../fold.js';
import type { Search, Secret } from '../secret.js';

const REACH = 24;
const WORD_AFTER = /^[\p{L}\p{N}\p{M}]+/u;
const WORD_BEFORE = /(?<![\p{L}\p{N}\p{M}])[\p{L}\p{N}\p{M}]+$/u;
const SEAM = /\p{Ll}(?=\p{Lu})|\p{L}(?=\p{N})|\p{N}(?=\p{L})/gu;
const PREFIX =
  /^(?:|un|re|i[nmlr]|non|pr[eo]|dis|mis|sub|anti|over|under|inter|multi|micro|super|eco|ad|co[nm]?|de|ex|en)$/i;
const SUFFIX =
  /^(?:|e?s|e?d|e?n|e?rs?|ing|ly|ness|less|(?:al|it[iy]|ment|ful|iv|is|iz|at|[ai]bl|ic|ship|ion)[a-z]{0,6})$/i;
const MIN_RARE_WORD = 8;
const MAX_SEAMS = 3;

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Whether the passage is the secret itself, and no chance part of a longer word, number or random id. */
export function standsAlone(secret: Secret, text: string, start: number, end: number): boolean {
  if (secret.distinctive) return true;
  const passage = text.slice(start, end);
  const lead = text.slice(Math.max(0, start - REACH), start);
  const tail = text.slice(end, end + REACH);
  if (secret.shape === 'number' && (/\d\.$|^\D*\d{1,3},(?=$)/.test(lead.slice(-2)) || /^\.\d*[1-9]/.test(tail)))
    return false;
  const before = glued(passage.charAt(0), lead.slice(-1)) ? (WORD_BEFORE.exec(lead)?.[0] ?? '') : '';
  const after = glued(passage.slice(-1), tail.charAt(0)) ? (WORD_AFTER.exec(tail)?.[0] ?? '') : '';
  if (!before && !after) return true;

  // "apiKey" and "PIN4921" have a seam where the secret starts. A random id has seams all over.
  const seams = (part: string): number => part.match(SEAM)?.length ?? 0;
  const atSeams =
    (!before || seams(before.slice(-1) + passage.charAt(0)) > 0) &&
    (!after || seams(passage.slice(-1) + after.charAt(0)) > 0);
  if (atSeams && secret.key.length > 2 && isCompound(before, passage, after)) {
    if (seams(before + passage + after) <= MAX_SEAMS) return true;
  }
  const oneRareWord = secret.shape === 'words' && secret.key.length >= MIN_RARE_WORD && !/\s/.test(secret.text);
  return oneRareWord && seams(passage) <= seams(secret.text) && !(PREFIX.test(before) && SUFFIX.test(after));
}

const glued = (edge: string, neighbour: string): boolean =>
  WORD_AFTER.test(neighbour) && WORD_AFTER.test(edge) && !UNSPACED.test(edge + neighbour);

const isCompound = (...parts: string[]): boolean =>
  parts.every((part) => /^(?:\p{Lu}?\p{Ll}*(?:\p{Lu}\p{Ll}+)*|\p{Lu}+|\p{N}+)$/u.test(part.replace(/[-_ ]/g, '')));

/** A secret such as "sk-" announces the real one, which is the rest of the token. */
export const isPrefix = (secret: string): boolean => /[\p{L}\p{N}][-_=]$/u.test(secret);
const REST_OF_TOKEN = /[\w+/=-]{0,4096}/y;

/** The secret as it is written, in any letter case. `anywhere` lists those that count inside any token. */
export function plainSearch(secrets: Secret[], anywhere: ReadonlySet<string>): Search {
  const entries = secrets.map((secret) => ({ secret, literal: new RegExp(escapeRegExp(secret.text), 'gi') }));
  return ({ text }, sightings) => {
    for (const { secret, literal } of entries) {
      literal.lastIndex = 0;
      for (let match = literal.exec(text); match; match = literal.exec(text)) {
        const start = match.index;
        const exact = anywhere.has(secret.text) && match[0] === secret.text;
        if (!exact && !standsAlone(secret, text, start, literal.lastIndex)) continue;
        if (isPrefix(secret.text)) {
          REST_OF_TOKEN.lastIndex = literal.lastIndex;
          REST_OF_TOKEN.test(text);
          literal.lastIndex = REST_OF_TOKEN.lastIndex;
        }
        sightings.push({ secret: secret.text, start, end: literal.lastIndex, disguises: [] });
      }
    }
  };
}
