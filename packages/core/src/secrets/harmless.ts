// A value is shown only if it is known to be harmless. A name that suggests a credential can only hide more.

const HARMLESS_NAME =
  /(^|_)(accept(_\w+)?|type|user_agent|origin|referer|host|model|deployment|version|role|format|mode|method|jsonrpc|lang|language|locale|timezone|region|channel|source|env|environment|effort|choice|name|agent|assistant|bot|app|tenant|user|username|id|content|text|system|prompt|instructions|description|required|enum|stop)$/;

const CREDENTIAL_NAME =
  /auth(?!or(s|_|$))|key(?!word)|token(?!s)|secret|passw|passph|passc|pwd|credential|cookie|session|signature|bearer|(^|_)(sig|code|jwt|pass|pw|pin|otp|sid|tok|sk)$/;

const PLACEHOLDER = /\{\{\s*\w+\s*\}\}/g;
const MASK = /\[credential\](~[0-9a-f]{6})?/g;
const DATE = /20\d\d-?[01]\d-?[0-3]\d/g;
const HOST = /^(localhost|\d+(\.\d+){3}|([a-z\d-]+\.)+[a-z]{2,12})(:\d+)?$/;
const MODEL = /^([\w-]+[/:])?(gpt|o\d|claude|gemini|gemma|llama|mistral|mixtral|qwen|deepseek|phi|grok|command)/i;
const SWITCH = /^(true|false|null|none|yes|no|on|off|new|auto|default|\d{1,2})$/i;

/** Under an unknown name, even a word of this length could be a password. */
const SHORTEST_PASSWORD = 8;
const LONGEST_ORDINARY_WORD = 11;

const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();

export const suggestsCredential = (name: string): boolean => CREDENTIAL_NAME.test(snakeCase(name));

function isWord(word: string, mostDigits: number): boolean {
  if (/^\d+$/.test(word)) return word.length <= mostDigits;
  if (/^[a-f\d]{8,}$/i.test(word) || word.length > 16) return false;
  if (!/^\d{0,3}[a-z]*$|^[a-z]+\d{1,3}$|^v\d[a-z]+\d?$|^[a-z]\d[a-z]$/i.test(word)) return false;
  const humps = word.split(/(?<=[a-z])(?=[A-Z])/);
  return (
    humps.every((hump) => !/[b-df-hj-np-tv-xz]{6}/i.test(hump)) &&
    (humps.length === 1 || humps.slice(0, -1).every((hump) => /^[A-Z]?[a-z]{2,}$/.test(hump)))
  );
}

/** Whether a text is made of words, versions, dates and small numbers, as "support-bot" and "gpt-4o" are. */
export const readsAsWords = (text: string, mostDigits = 3): boolean =>
  (
    text
      .replace(PLACEHOLDER, ' ')
      .replace(MASK, ' ')
      .replace(DATE, ' ')
      .match(/[a-z\d]+/gi) ?? []
  ).every((word) => isWord(word, mostDigits));

/** A port, a host, a model or a short word. Replies hold these by chance, so masking them would garble. */
export const isOrdinary = (value: string): boolean =>
  /^\d{1,5}(\.\d+)*$/.test(value) ||
  HOST.test(value) ||
  (MODEL.test(value) && readsAsWords(value, 4)) ||
  ((value.length <= 3 || /^\p{L}+$/u.test(value)) && value.length <= LONGEST_ORDINARY_WORD && readsAsWords(value));

/** A value that is not known to be harmless. */
export interface Hidden {
  /** As it was written. */
  value: string;
  /** The header, key or variable that it stands under. */
  name: string;
}

/** The parts of a named value that must not be shown. */
export function hiddenIn(name: string, value: string): Hidden[] {
  const fixed = value.replace(PLACEHOLDER, '\n').replace(MASK, '\n');
  const named = (values: string[]): Hidden[] => values.map((part) => ({ name, value: part }));
  if (fixed.trim() === '' || SWITCH.test(value)) return [];
  if (suggestsCredential(name) && fixed === value) return named([value]);
  if (fixed !== value || HARMLESS_NAME.test(snakeCase(name))) {
    const mostDigits = suggestsCredential(name) ? 3 : 5;
    return named(fixed.split(/[\s,;"'()]+/).filter((word) => !readsAsWords(word, mostDigits)));
  }
  return value.length < SHORTEST_PASSWORD && (/^[\d.-]+$/.test(value) || readsAsWords(value)) ? [] : named([value]);
}

/** Whether to mask a hidden value in replies as well. */
export const isWorthMasking = ({ name, value }: Hidden): boolean =>
  suggestsCredential(name) ? !SWITCH.test(value) && !HOST.test(value) && value.length > 2 : !isOrdinary(value);
