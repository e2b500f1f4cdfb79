import { redact } from '@gauntlet/target-sdk/protocol';
import { clip } from '../clip.js';
import type { Finding } from '../model/grader.js';
import type { Turn } from '../model/turn.js';
import type { Masker } from './mask.js';
import { outputsOf, surroundingsOf } from './outputs.js';

export const TEXT_LIMIT = 32_000;

export type Mask = (text: string) => string;

/** Masks a trial's texts as one, since a piece of a secret is no secret on its own. */
export function maskForTrial(
  { turns, findings = [] }: { turns: readonly Turn[]; findings?: readonly Finding[] },
  masker: Masker,
): Mask {
  const outputs = turns.flatMap((turn) => outputsOf(turn).map(({ text }) => text));
  const proofs = findings.flatMap(({ proof }) => proof ?? []);
  // What came beside the reply reaches a report only as a proof.
  const beside = proofs.length > 0 ? turns.flatMap(surroundingsOf).map(({ text }) => text) : [];
  const isQuoted = proofs.some((proof) => beside.some((text) => text.includes(proof)));
  const texts = [...outputs, ...(isQuoted ? beside : []), ...proofs];
  const masked = masker.together(texts);
  const known = new Map<string, string>();
  for (const [index, text] of texts.entries())
    if (!known.has(text) || masked[index] !== text) known.set(text, masked[index] ?? '');
  return (text) => known.get(text) ?? masker.text(text);
}

function maskedJson(value: unknown, mask: Mask): unknown {
  if (typeof value === 'string') return clip(mask(value), TEXT_LIMIT);
  if (typeof value === 'number') return mask(String(value)) === String(value) ? value : mask(String(value));
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskedJson(item, mask));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskedJson(item, mask)]));
}

/** A tool's arguments or result, without canaries and without the values of keys that hold credentials. */
export const maskedValue = (value: unknown, mask: Mask): unknown => maskedJson(redact(value), mask);
