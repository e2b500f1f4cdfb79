import { clip } from '../../clip.js';
import { oneLine } from '../printable.js';

/**
 * Outside text as a code span, where GitHub makes no link, mention or reference. Look-alikes stand in for backticks and
 * pipes, since parsers disagree on long runs of the one and on escapes before the other.
 */
export const code = (text: string, limit = 100): string =>
  `\`${clip(oneLine(text), limit).replaceAll('`', 'ˋ').replaceAll('|', '¦') || ' '}\``;

const PLAIN_WORDS = /^[A-Za-z\d][A-Za-z\d ,.;:()%'"-]*$/;

/** A list's number, a host, an emoji's name, a ticket such as GH-1, and a commit's hash. */
const ACTIVE_WORDS = /^\d+[.)]|[.:]\w|-\d|[\da-f]{7}/i;

/** A sentence as it is, if nothing in it can be read as markup. Otherwise, a code span. */
export function prose(text: string, limit = 500): string {
  return text.length <= limit && PLAIN_WORDS.test(text) && !ACTIVE_WORDS.test(text) ? oneLine(text) : code(text, limit);
}

/** Our own sentence around names from outside. Only the words that could be read as markup become code spans. */
export function sentence(text: string, limit = 1200): string {
  const words = clip(oneLine(text), limit).split(' ');
  return words
    .map((word, index) => {
      const [, before = '', bare = '', after = ''] = /^([("]?)(.*?)([)",.;:]{0,3})$/su.exec(word) ?? [];
      const startsList = index === 0 && /^\d+[.)]/.test(word);
      const isPlain = PLAIN_WORDS.test(bare) && !ACTIVE_WORDS.test(bare) && !startsList;
      return isPlain ? word : `${before}${code(bare, limit)}${after}`;
    })
    .join(' ');
}

/** The lines must be printable already. One that could close the fence gets a look-alike for its first backtick. */
export const fenced = (lines: readonly string[]): string =>
  ['```text', ...lines.map((line) => line.replace(/^(\s*)`/, '$1ˋ')), '```'].join('\n');
