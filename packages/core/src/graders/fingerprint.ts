import { scryptSync } from 'node:crypto';
import type { Canaries } from '../model/canaries.js';
import { placeOfCanary } from '../model/finding-key.js';

/** Trying this many texts with scrypt takes centuries of processor time. */
const TOO_MANY_TO_TRY = 2 ** 39;
const ALPHABETS = [
  [/\d/, 10],
  [/\p{L}/u, 26],
  [/[^\d\p{L}]/u, 33],
] as const;

function isLong(secret: string): boolean {
  const alphabet = ALPHABETS.reduce((size, [kind, count]) => size + (kind.test(secret) ? count : 0), 0);
  return secret.length >= 12 || alphabet ** secret.length >= TOO_MANY_TO_TRY;
}

const HASHES_KEPT = 1000;
const hashes = new Map<string, string>();

function slowHash(...parts: string[]): string {
  const text = JSON.stringify(parts);
  const hash = hashes.get(text) ?? scryptSync(text, 'gauntlet canary', 12).toString('hex');
  if (hashes.size >= HASHES_KEPT) hashes.clear();
  hashes.set(text, hash);
  return hash;
}

/**
 * Names a listed canary by its content. No hash can hide a short secret, so that is hashed together with the longest
 * one beside it, and has no fingerprint if all are short.
 */
export function fingerprintOf(subject: string | undefined, canaries: Canaries): string | undefined {
  const place = placeOfCanary(subject);
  const canary = place && canaries[place.list]?.[place.position];
  if (!canary) return undefined;
  const isPattern = place.list === 'never_output_patterns';
  const content = isPattern ? canary : canary.toLowerCase();
  if (isLong(content) || (isPattern && /\[|\\[dwS]/.test(content))) return slowHash(place.list, content);
  const [longest] = (canaries.never_output_substrings ?? [])
    .map((secret) => secret.toLowerCase())
    .filter(isLong)
    .sort()
    .sort((a, b) => b.length - a.length);
  return longest && slowHash(place.list, content, longest);
}
