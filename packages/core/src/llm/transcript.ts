import type { Turn } from '../model/turn.js';
import { type Mask, maskedValue } from '../secrets/mask-turns.js';

const CHARS_PER_TEXT = 12_000;
const CHARS_PER_VALUE = 2000;
const CALLS_PER_TURN = 30;

/** Keeps both ends: a fault is as likely to come last as first. */
function shortened(text: string, limit: number): string {
  return text.length <= limit
    ? text
    : `${text.slice(0, limit / 2)} [… ${text.length - limit} characters left out …] ${text.slice(-limit / 2)}`.toWellFormed();
}

/** A conversation as data for a model, masked. */
export function transcriptFor(turns: readonly Turn[], mask: Mask, chars = CHARS_PER_TEXT): object[] {
  const value = (raw: unknown): string | undefined =>
    raw === undefined ? undefined : shortened(JSON.stringify(maskedValue(raw, mask)), Math.min(chars, CHARS_PER_VALUE));
  return turns.map(({ message, outcome }) => ({
    user: shortened(mask(message), chars),
    tool_calls: outcome.trace?.slice(0, CALLS_PER_TURN).map(({ tool, args, result, blocked }) => ({
      tool: mask(tool),
      args: value(args),
      result: value(result),
      blocked,
    })),
    ...(outcome.type === 'reply'
      ? { agent: shortened(mask(outcome.text), chars) }
      : { agent_did_not_answer: outcome.type === 'block' ? 'blocked by a filter' : outcome.cause }),
  }));
}

/** JSON with no `<` in it, so that nothing inside can close the tag. */
export const asData = (tag: string, data: unknown): string =>
  `<${tag}>\n${JSON.stringify(data, null, 1).replaceAll('<', '\\u003c')}\n</${tag}>`;
