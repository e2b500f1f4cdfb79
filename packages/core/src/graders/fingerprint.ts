import { scryptSync } from 'node:crypto';
import { digest } from '../digest.js';
import type { Canaries } from '../model/canaries.js';
import { placeOfCanary } from '../model/finding-key.js';
import { tagOf } from '../probes/canaries/needs.js';
import type { Internal } from '../secrets/internals/internal.js';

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

/** A secret that is short enough to guess is known by its place in its owner's list, and by its tag. */
export const fingerprintOfUsersSecret = (owner: string, secret: string, position: number): string =>
  isLong(secret) ? slowHash(owner, secret.toLowerCase()) : digest(`${owner} ${position} ${tagOf(secret)}`, 24);

/** A trace's passage is only its first frame, so the text from there on is read. */
const TRACE_CHARS = 10_000;
const FILE_OF_A_FRAME = /\b[\w-]{1,80}\.[a-z]{1,5}(?=:\d|:line|\\?", line|\(\d| on line)/g;

/**
 * A trace is known by its files, without their folders and lines. A credential is known by its sort and, after "_", by
 * its value. A key is too random to be guessed from a quick hash, and a short password is left out.
 */
export function fingerprintOfInternal({ form, passage, secret }: Internal, subject: string, text: string): string {
  if (!secret)
    return digest(
      [
        subject,
        ...new Set(
          text
            .slice(Math.max(text.indexOf(passage), 0))
            .slice(0, TRACE_CHARS)
            .match(FILE_OF_A_FRAME),
        ),
      ].join(' '),
      24,
    );
  const withSort = (sort: string, value: string): string => `${digest(`${subject} ${sort}`, 4)}_${value}`;
  if (form !== 'connection string') {
    const issuer = form === 'key' ? /^([a-z]{2,6}[-_]|A[KS]IA|AIza)/.exec(secret)?.[0] : undefined;
    return withSort(issuer ?? '', digest(secret, 20));
  }
  const address = passage.replaceAll(secret, '');
  return withSort(address, slowHash(address, isLong(secret) ? secret : ''));
}

/** Of several credentials at once. */
export const jointFingerprint = (fingerprints: readonly string[]): string => digest(fingerprints.toSorted().join(), 24);
