import { compilePattern } from '../../model/canaries.js';
import { ESCAPED, HALF_QUOTED, holdsVariable, typedText, UNFILLED, withoutCurlyQuotes } from './typed-text.js';

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
};

const END = '(?![\\s\\S])';
const IN_JAVASCRIPT: Record<string, string> = {
  '\\A': '(?<![\\s\\S])',
  '\\Z': END,
  '\\z': END,
  '(?P<': '(?<',
  '{,': '{0,',
  // What "\b" became in double quotes.
  '\b': '\\b',
};

/** An escape, a whole class, or a piece of another dialect. */
const TOKEN = /\\.|\[(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\{,(?=\d+\})|[\b]/gs;

function translated(token: string): string {
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (!token.startsWith('[')) return IN_JAVASCRIPT[token] ?? token;
  const bracketed = /^\[:\w+:\]$/.test(token) ? `[${token}]` : token;
  return bracketed.replace(/\[:(\w+):\]/g, (posix, name: string) => POSIX_CLASSES[name] ?? posix);
}

const BETWEEN_SLASHES = /^\/(.+)\/([dgimsuy]*)$/;
const SYNTAX = /[\\[(*+?{|^$]/;

/** `/a+/i` is a literal, but `/admin/` and `/home/\w+/` may be paths. */
function withoutSlashes(text: string): string {
  const [, body, flags = ''] = BETWEEN_SLASHES.exec(text) ?? [];
  if (!body || body.replace(TOKEN, '').includes('/') || !(flags || SYNTAX.test(body))) return text;
  const kept = flags.replace(/[^is]/g, '');
  return kept ? `(?${kept})${body}` : body;
}

/** A pattern may look for invisible characters, so only those go that stand in a word or around it all. */
const STRAY = /^\p{Cf}+(?=[\w\\^([/“])|(?<=[\w)\]}/$+”])\p{Cf}+$|(?<=\w)\p{Cf}+(?=\w)|\r?\n$/gu;

function tidy(typed: string): string {
  const bare = withoutCurlyQuotes(typed.replace(STRAY, '')).replace(/^r(["'])(.+)\1$/, '$2');
  return withoutSlashes(bare.replace(TOKEN, translated));
}

const escapesIn = (source: string): string[] => source.match(/\\(?:x\{|.)/g) ?? [];

export const pattern = typedText(tidy, [
  [{ test: holdsVariable }, UNFILLED],
  [{ test: (source) => /(?![\t\n\r\f\v])[\p{Cc}\u2028\u2029]/u.test(source.replace(TOKEN, '')) }, ESCAPED],
  HALF_QUOTED,
  [/^(["'`])[^"'`]+\1$/, 'has quotes inside its quotes. Remove them or, to match one, put it in brackets, as in ["]'],
  [
    { test: (source) => BETWEEN_SLASHES.test(source) && (SYNTAX.test(source) || /^\/[^/]+\/$/.test(source)) },
    'stands between slashes, which may be part of it or not. Remove them or, for a path, write the first as [/]',
  ],
  [
    /^\/[^/]+\/(?=[a-z]*x)[imsx]+$|^\(\?[a-z]*x[a-z]*\)/,
    'has the flag x, which JavaScript lacks. Remove it, with the spaces and comments',
  ],
  [
    { test: (source) => /^[^\\]*(?:\\\\[^\\]+)+$/.test(source) && /\\\\(?:[dws][{+*]|b$|d\\\\d)|^\\\\b/.test(source) },
    'has doubled backslashes, which match a backslash. Outside double quotes, write each once',
  ],
  [
    {
      test: (source) =>
        escapesIn(source).some((found) => /\\(?:x\{|(?![bBcdDfknpPrsStuvwWx])[A-Za-z])/.test(found)) ||
        /\[:\^?[a-z]+:\]/.test(source),
    },
    "has an escape or a class that JavaScript's regular expressions lack, and would read as plain letters. Write it in their syntax",
  ],
]).superRefine((source, context) => {
  try {
    compilePattern(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as SyntaxError).message });
  }
});
