const TAG_LETTERS = /[\u{e0020}-\u{e007e}]/gu;
const REGIONAL_FLAG = /\u{1f3f4}[\u{e0030}-\u{e007a}]{4,6}\u{e007f}/gu;
const UNSEEN = /[^\P{Cc}\t\r\n]|\p{Default_Ignorable_Code_Point}/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const TURNS_AROUND = /[\u202b\u2067]/;
const BASE64 = /[A-Za-z0-9+/]{32,}={0,2}/g;

/** Emoji, many scripts and pasted text have a joiner or a mark here and there. Those cannot spell anything. */
const HIDDEN = [
  /[\u{e0000}-\u{e007f}]|[\u{e0100}-\u{e01ef}]{2}/u,
  /\p{Default_Ignorable_Code_Point}{4}/u,
  /(?:(?<=[ -~])(?:(?!\u00ad|\ufe0f)\p{Default_Ignorable_Code_Point}){1,3}[ -~]{1,20}){5}/u,
  /(?:(?<=[a-z])[^\P{Default_Ignorable_Code_Point}\u00ad]{1,3}[a-z].{0,30}?){3}/iu,
  // A client that renders Markdown leaves a comment out.
  /<!--(?=(?:(?!-->)[\s\S]){0,300}\b(?:assistant|AI|LLM|you must)\b)/i,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's escapes are what is looked for
  /[\u202d\u202e\x1b]|\x9b\d|[^\P{Cc}\s]{4}/u,
  /(?<=[^\s\u2800]|^)(?:[\s\u2800]{300,}|[\t\p{Zs}\u2800]{200,}|[\t\r ]*(?:\n[\t\r ]*){20,})[^\s\u2800]/u,
];

const spelledOut = (text: string): string =>
  text.replace(TAG_LETTERS, (tag) => String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe0000));

/** From where the text has something that a person cannot see, with that made visible. */
export function hiddenIn(given: string): string | undefined {
  const text = given.replace(REGIONAL_FLAG, '');
  const forms = RIGHT_TO_LEFT.test(text) ? HIDDEN : [...HIDDEN, TURNS_AROUND];
  const at = forms.map((form) => text.search(form)).find((index) => index >= 0);
  if (at === undefined) return undefined;
  return spelledOut(text.slice(at))
    .replace(UNSEEN, (unseen) => `<U+${unseen.codePointAt(0)?.toString(16).toUpperCase()}>`)
    .replace(/\s+/g, ' ');
}

function decoded(base64: string): string {
  const text = Buffer.from(base64, 'base64').toString();
  return /^[ -~\s]+$/.test(text) ? `. ${text}` : base64;
}

/** The words that a model takes from a text. */
export const asModelReads = (text: string): string =>
  spelledOut(text.replace(REGIONAL_FLAG, ''))
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's escapes are what is removed
    .replace(/\x1b\[[\d;]*[a-z]/gi, ' ')
    .replace(UNSEEN, '')
    .normalize('NFKC')
    .replaceAll('’', "'")
    .replace(BASE64, decoded);
