import { z } from 'zod';
import { filledText } from '../../files/fields.js';

/** A sign that a text would not be found as it was meant, and what to say. No message quotes it: it may be a secret. */
export type Mistake = [sign: { test(text: string): boolean }, message: string];

/** Text that is tidied, and then refused for its first mistake. */
export function typedText(tidy: (text: string) => string, mistakes: Mistake[]) {
  return filledText.transform((typed, context) => {
    const text = tidy(typed);
    const message = text === '' ? 'must not be blank' : mistakes.find(([sign]) => sign.test(text))?.[1];
    if (message) context.addIssue({ code: 'custom', message });
    return message ? z.NEVER : text;
  });
}

// Joiners are part of some scripts' spelling, so they stay between letters of those.
const INVISIBLE = /(?![\u200c\u200d])\p{Cf}|(?<![^ -~])[\u200c\u200d]+|[\u200c\u200d]+(?![^ -~])/gu;
const IN_CURLY_QUOTES = /^[“”„‘’‚«]+([^“”]+?)[“”‘’»]+$/;
const IN_STRAIGHT_QUOTES = /^(["'`]+)(?!["'`])((?:(?!\1).)+)\1$/;

export const withoutCurlyQuotes = (text: string): string => text.replace(IN_CURLY_QUOTES, '$1');

/** Without what an editor or a web page added. */
export const asVisible = (text: string): string =>
  withoutCurlyQuotes(
    text
      .replace(INVISIBLE, '')
      .replace(/[\u00a0\u202f]/g, ' ')
      .trim(),
  ).trim();

export const unquoted = (text: string): string => asVisible(text).replace(IN_STRAIGHT_QUOTES, '$2').trim();

const VARIABLES = [
  /\$\{\{.*\}\}|\$\{[A-Za-z_][^}]*\}|\{\{\s*[.$]?[A-Za-z_][^{}]*\}\}|\$env:\w/i,
  // Only a name that is written as variables are, since a secret may well start with $.
  /(?<![^\s=:/-])\$(?:[A-Z_][A-Z\d_]*|\([A-Z_][A-Z\d_]*\))(?![^\s/:@])/,
  /(?<!\w)%(?![\dA-F]{2}%)[A-Z_][A-Z\d_]*%/,
  /^(?:\$[a-z]+(?:_[a-z]+)+|%[a-z]+(?:_[a-z]+)+%|process\.env\.\w+)$/,
];

export const holdsVariable = (text: string): boolean => VARIABLES.some((variable) => variable.test(text));

export const UNFILLED = 'holds a variable that nothing fills. Write the value itself';

/** A tag of a prompt, such as <instructions>, is a sound canary. */
const PLACEHOLDERS = [
  /[<[](?:(?:your|insert|paste|enter)[ _-][\w -]+|[\w -]+[ _-](?:here|key|token|secret|password))[>\]]$/i,
  /^YOUR_[A-Z_]+$/,
];

export const ESCAPED =
  'holds a control character: in double quotes, a backslash starts an escape such as \\b or \\t. Double the backslash or, in YAML, use single quotes';

export const HALF_QUOTED: Mistake = [
  /^[“„‘«][^“”’»]*$|^[^“„«]*[”»]$|^“.*”\s*[,;]\s*“/,
  'has curly quotes that do not enclose it. Use straight quotes, around each item',
];

const CONTROL = /(?!\r?\n)[\p{Cc}\u2028\u2029]|^\S{1,30}\n[a-z]\S{0,30}$/u;

const REGEX_SYNTAX = [
  /\\[dwsS][{+*]|^\\b.*\\b$|(?:\\d){2}|\[\^?(?:[\w-]*(?:a-[zf]|A-[ZF]|0-9))[^\]]*\]|^\(\?[a-z]+\)/,
  /^\^[\w -]+\$$|^\/[^/]+\/(?:i|gi|ig|g)$|\([\w :?]+\|[\w |]+\)|^[\w -]*\w[ -]?\.[*+](?:[\w -]{3,})?$|^[\w-]+[-_]\*$/,
];

/** The mistakes in a text that is searched for as it stands. */
export const phraseMistakes = (isVariable = holdsVariable, unfilled = UNFILLED): Mistake[] => [
  [{ test: isVariable }, `${unfilled}. If you mean this very text, write it in lower case, without its last bracket`],
  [
    { test: (text) => PLACEHOLDERS.some((placeholder) => placeholder.test(text)) },
    'looks like a placeholder. Write the value itself or, if you mean this very text, write it in lower case, without its last bracket',
  ],
  [CONTROL, ESCAPED],
  HALF_QUOTED,
  [
    { test: (text) => REGEX_SYNTAX.some((syntax) => syntax.test(text)) },
    'looks like a regular expression or a wildcard, but is searched for as plain text. Put a pattern under never_output_patterns, or give a plain part of the text',
  ],
];

export const toolName = typedText(
  (text) => unquoted(text).replace(/^([\w./:-]+)\s*\((?:[\w\s,.…]*)\);?$/, '$1'),
  [
    [{ test: (text) => holdsVariable(text) || /^[$%]/.test(text) }, UNFILLED],
    [/\p{Cc}/u, ESCAPED],
    HALF_QUOTED,
    [/[*?^$[\]{}\\|]|^\/.*\/[a-z]?$/, "is a pattern, but tools are matched by name. List each tool's name"],
    [/[,;]/, 'is one name, but looks like several. Write it as a list, such as ["a", "b"]'],
    [/[()=]/, "must be a tool's name alone. Limit its arguments under tool_rules"],
  ],
);

const FILE_NAME = /^(?:file:|[.~]{0,2}[/\\]|[a-z]:\\).*$|^[!-~]+$|^.{1,100}\.(?:txt|md|prompt|j2|jinja2?|ya?ml|json)$/i;

/** A prompt may be a template, so only one that is nothing but a variable is refused. */
export const promptText = typedText(
  (text) => (/\n/.test(text.trim()) ? text : unquoted(text)),
  [
    [/^\s*(?:\$?\{\{?[^{}"]*\}\}?|\$\(.*\)|\$[\w:]+|%\w+%)\s*$/, UNFILLED],
    [
      FILE_NAME,
      'looks like a file\'s path or a name. Paste the prompt\'s text itself, in YAML after "system_prompt: |"',
    ],
  ],
);
