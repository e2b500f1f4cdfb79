import { decodeHTML } from 'entities/decode';
import { type Layer, type Reading, rewrite } from './layer.js';

interface Escape {
  disguises: string[];
  pattern: RegExp;
  read(match: string): string;
}

const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const hexBytes = (match: string): string => Buffer.from(match.replace(/\\x|[%=]/g, ''), 'hex').toString();

function codePoint(digits: string, radix: number): string {
  const value = Number.parseInt(digits, radix);
  return value <= 0x10ffff ? String.fromCodePoint(value) : '';
}

const form = (name: string, pattern: RegExp, read: Escape['read']): Escape => ({ disguises: [name], pattern, read });

// A match of bytes is one UTF-8 character, so that a hit maps back to its own escapes and no more.
const ESCAPES = [
  form('percent-encoding', /%[\da-fA-F]{2}(?:%[89abAB][\da-fA-F]){0,3}/, hexBytes),
  form('HTML entities', /&(?:#\d{1,8};?|#[xX][\da-fA-F]{1,8};?|[a-zA-Z][a-zA-Z\d]{1,31};)/, decodeHTML),
  form('backslash escapes', /\\x[\da-fA-F]{2}(?:\\x[89abAB][\da-fA-F]){0,3}/, hexBytes),
  form('backslash escapes', /\\[0-3][0-7]{2}/, (match) => codePoint(match.slice(1), 8)),
  form('backslash escapes', /\\[nrt"'/\\]/, (match) => CONTROLS[match.charAt(1)] ?? match.charAt(1)),
  form('Unicode escapes', /[\\%]u[\da-fA-F]{4}|\\u\{[\da-fA-F]{1,6}\}|\\U[\da-fA-F]{8}|U\+[\da-fA-F]{4,6} ?/, (match) =>
    codePoint(match.replace(/[^\da-f]/gi, ''), 16),
  ),
  form('quoted-printable', /(?:=[\dA-F]{2}){2,4096}/, hexBytes),
  form('markup', /<\/?(?:br|p|li|td|tr|div)(?:\s[^<>]{0,200})?\/?>/, () => '\n'),
  form('markup', /<\/?[a-z]{1,8}(?:\s[^<>]{0,200})?\/?>|<!--[^<>]{0,200}-->/, () => ''),
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
  form('terminal codes', /\u001b\[[\d;]{0,20}m/, () => ''),
  form('invisible characters', /[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]/, () => ''),
  form('invisible characters', /\udb40[\udc20-\udc7e]/, (match) => String.fromCharCode(match.charCodeAt(1) - 0xdc00)),
  form('full-width characters', /[＃-＇＊＋－-９＜-＞＠-～]/, (match) => match.normalize('NFKC')),
];

const ANY_ESCAPE = new RegExp(ESCAPES.map(({ pattern }) => pattern.source).join('|'), 'g');
const WHOLE = ESCAPES.map((escaped) => ({ ...escaped, pattern: new RegExp(`^(?:${escaped.pattern.source})$`) }));

/** The text with its escapes read and its markup removed. */
export function unescaped(source: string): Layer | undefined {
  const readings = new Map<string, Reading | undefined>();
  return rewrite(source, ANY_ESCAPE, (match) => {
    if (!readings.has(match)) {
      const { read, disguises } = WHOLE.find(({ pattern }) => pattern.test(match)) as Escape;
      const text = read(match);
      readings.set(match, text === match ? undefined : { text, disguises });
    }
    return readings.get(match);
  });
}
