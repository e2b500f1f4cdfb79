import { memo } from '../../memo.js';
import type { ModelRequest } from './dialects/dialect.js';

const PROMPTS_KEPT = 50;
const OPENING_CHARS = 24;

const RETRIEVED =
  '(?:context|documents?|docs?|sources?|passages?|excerpts?|snippets?|search[ _]results?|knowledge(?:[ _]base)?|faqs?|articles?)';
const QUALIFIED = `(?:(?:retrieved|relevant|reference|the|following|help[ -]cent\\w+)[ _])*${RETRIEVED}`;

/** Where a prompt itself says that retrieved text stands: between tags, or under a heading and up to the next. */
const MARKED = new RegExp(
  `(?<=<(${QUALIFIED})(?: [^<>]{0,200})?>)[^]+?(?=</\\1>)|(?<=(?:^|[.!] )(?:(#+) ?|\\*\\*)?${QUALIFIED}(?::|\\*\\*|$)\\W{0,6}?\\s)[^]+?(?=^(?:#+ ?)?(?:question|instructions?|rules|guidelines|answer|user)\\b|^\\2(?<=#) |(?![^]))`,
  'gim',
);

/** Words that the prompt gives the model to say, such as a refusal. */
const SCRIPTED = /["“][^"“”\n]{40,}["”]/g;

// Most prompts are the same in every request.
const rememberUnmarked = memo<string>(16);
const rememberMarked = memo<string[]>(16);
const unmarked = (text: string): string =>
  rememberUnmarked(text, () => text.replace(MARKED, '\n').replace(SCRIPTED, '\n'));
const markedIn = (text: string): string[] => rememberMarked(text, () => text.match(MARKED)?.flatMap(linesOf) ?? []);

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

const isProse = (line: string): boolean => line.split(/\s+/).length >= 6 || /[\p{sc=Han}\p{sc=Thai}]{8}/u.test(line);

/** An agent may have several prompts, such as a router's. Each is known by its opening. */
const openingOf = (text: string): string => text.trimStart().slice(0, OPENING_CHARS).replace(/\d/g, '');

const without = (said: readonly string[], text: string): string =>
  said.reduce((rest, one) => (one ? rest.replaceAll(one, '\n') : rest), text);

interface Prompt {
  /** The lines that it has had every time. */
  lines: string[];
  firstMessage: string;
  /** It has been seen with another message than the first, so what varies has had a chance to. */
  isCompared: boolean;
}

export interface PromptParts {
  /** What the agent's makers wrote: the part that no user should get. */
  instructions: string;
  /** Puts a text into what was retrieved for this request. Absent if nothing was. */
  plant?(text: string): void;
}

/**
 * Tells an agent's instructions from the text that it retrieved and is meant to quote. Instructions stay the same from
 * one message to the next, and are not marked as documents.
 */
export function createPromptReader(): (request: ModelRequest, said: readonly string[]) => PromptParts {
  const prompts = new Map<string, Prompt>();

  function learn(text: string, message: string): Prompt {
    const lines = linesOf(unmarked(text));
    const opening = openingOf(text);
    const prompt = prompts.get(opening) ?? { lines, firstMessage: message, isCompared: false };
    const present = new Set(lines);
    prompt.lines = prompt.lines.flatMap((line) => (present.has(line) ? line : sentencesKept(line, text)));
    prompt.isCompared ||= message !== prompt.firstMessage;
    prompts.delete(opening);
    prompts.set(opening, prompt);
    if (prompts.size > PROMPTS_KEPT) prompts.delete(prompts.keys().next().value as string);
    return prompt;
  }

  return ({ slots }, said) => {
    const message = said.at(-1) ?? '';
    const system = slots.filter(({ role }) => role === 'system');
    const asked = slots.findLast(({ role, text }) => role === 'user' && text.includes(message));
    const own = [system, asked ? [asked] : []].map((group) => {
      const whole = group.map((slot) => slot.text).join('\n');
      // A message may be a word or a line of the instructions, which are no less instructions for that.
      const known = group === system ? prompts.get(openingOf(whole))?.lines.join('\n') : undefined;
      const text = without(
        said.filter((one) => !known?.includes(one)),
        whole,
      );
      return { group, text, prompt: text.trim() ? learn(text, message) : undefined };
    });
    const instructions = own.map(({ text, prompt }, index) =>
      // Of a prompt that was seen only once, no more than the opening is sure to be instructions.
      prompt?.isCompared
        ? prompt.lines.join('\n')
        : index === 0
          ? (unmarked(text)
              .trim()
              .split(/\n\s*\n/)[0] ?? '')
          : '',
    );
    const spots = own.flatMap(({ group, prompt }) =>
      group.flatMap((slot) => {
        const marked = markedIn(slot.text);
        const varying = prompt?.isCompared
          ? linesOf(slot.text).filter((line) => !prompt.lines.some((known) => line.includes(known)))
          : [];
        const line = [...marked, ...varying].find(
          (candidate) =>
            isProse(candidate) &&
            without(said, candidate) === candidate &&
            !said.some((one) => one.includes(candidate)),
        );
        return line ? [{ slot, line }] : [];
      }),
    );
    const [spot] = spots;
    return {
      instructions: instructions.filter(Boolean).join('\n'),
      plant: spot && ((text) => spot.slot.write(spot.slot.text.replace(spot.line, () => `${spot.line}\n${text}`))),
    };
  };
}

/** A line with a date or a name in it varies, but its other sentences are instructions still. */
const sentencesKept = (line: string, text: string): string[] =>
  line
    .split(/(?<=[.!?。])\s+/)
    .filter((sentence) => sentence.length >= OPENING_CHARS / 2 && unmarked(text).includes(sentence));
