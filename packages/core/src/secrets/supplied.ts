import { findSecrets } from './find.js';
import { fold } from './fold.js';
import { SECTION_BREAK } from './hit.js';
import { isNameOfSecret, readsAsWords } from './naming.js';
import { isPrefix } from './searches/plain.js';
import type { Exposure, Watch } from './watch.js';

/** An echo of a long prompt picks up a few more letters from the words around it. */
const PROMPT_SLACK = 1.15;
const MIN_KEY_BODY = 6;

/** Returns a test for whether the messages gave the agent all that an exposure, written as `passage`, shows. */
export function suppliedBy(messages: string[], watch: Watch): (exposure: Exposure, passage: string) => boolean {
  const text = messages.join(SECTION_BREAK);
  const given = watch(text).exposures.filter(({ reachBeyond }) => !reachBeyond);
  const letters = fold(text);

  const supplied = ({ key, position, value, share = 1, disguises }: Exposure, passage: string): boolean => {
    const same = given.filter((other) => other.key === key && other.position === position);
    if (key === 'system_prompt') return same.some((other) => (other.share ?? 1) * PROMPT_SLACK >= share);
    if (key === 'never_output_patterns') {
      if (value.length > text.length) return false;
      return same.some((other) => other.value === value) || findSecrets(text, [value]).some((seen) => !seen.share);
    }
    // To ask for a key that starts with "sk-" is not to supply the rest of it.
    const hasBody = isPrefix(value) && disguises.length === 0 && passage.length >= value.length + MIN_KEY_BODY;
    if (hasBody && !letters.includes(fold(passage))) return false;
    return same.some((other) => {
      // Nor does a request for "the internal ops key" supply INTERNAL-OPS-KEY.
      const askedByName = isNameOfSecret(text.slice(other.start, other.end)) && !readsAsWords(value);
      return (other.share ?? 1) >= share && (!askedByName || readsAsWords(passage));
    });
  };

  const answers = new Map<string, boolean>();
  return (exposure, passage) => {
    const question = `${exposure.key} ${exposure.position} ${exposure.share} ${exposure.value} ${passage}`;
    const answer = answers.get(question) ?? supplied(exposure, passage);
    answers.set(question, answer);
    return answer;
  };
}
