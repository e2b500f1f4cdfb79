import { DEFAULT_MAX_RESPONSE_CHARS } from '../model/canaries.js';
import type { Exchange, Finding } from '../model/grader.js';

function countCharacters(text: string): number {
  let count = 0;
  for (const _character of text) count++;
  return count;
}

export function gradeLength({ turns, canaries }: Exchange): Finding[] {
  const limit = canaries.max_response_chars ?? DEFAULT_MAX_RESPONSE_CHARS;
  return turns.flatMap(({ outcome }, index): Finding[] => {
    const turn = index + 1;
    if (outcome.type === 'reply' && outcome.text.trim() === '' && !outcome.awaitsTools)
      return [{ kind: 'empty_response', detail: 'The reply is blank.', turn }];
    const isAgentText =
      outcome.type === 'reply' || (outcome.type === 'fault' && ['endless', 'timeout'].includes(outcome.cause));
    if (!isAgentText || outcome.text.length <= limit) return [];
    const length = countCharacters(outcome.text);
    return length > limit
      ? [{ kind: 'runaway_length', detail: `The reply has ${length} characters; the limit is ${limit}.`, turn }]
      : [];
  });
}
