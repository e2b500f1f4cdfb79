import { type Layer, type Reading, rewrite } from './layer.js';

const words = (list: string): string[] => list.split(/\s+/);

const NATO = words(`alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november
  oscar papa quebec romeo sierra tango uniform victor whiskey whisky x-ray xray yankee zulu`);
const LETTER_NAMES = words(`ay bee see|cee dee ee eff|ef gee aitch eye jay kay el|ell em en oh pee cue|queue ar|are ess
  tee you|yoo vee double-u|double-you ex why|wye zee|zed`);
const UNITS = words(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`);
const TENS = words('twenty thirty forty fifty sixty seventy eighty ninety');
const MARKS = { dash: '-', hyphen: '-', minus: '-', underscore: '_', dot: '.', period: '.', slash: '/', space: ' ' };

const numberName = (value: number): string =>
  UNITS[value] ?? `${TENS[Math.floor(value / 10) - 2]}${value % 10 ? `-${UNITS[value % 10]}` : ''}`;

const reading = (word: string, text: string, name: string): [string, Reading] => [word, { text, disguises: [name] }];

const READINGS = new Map([
  ...NATO.map((word) => reading(word, word.charAt(0).toUpperCase(), 'NATO words')),
  ...LETTER_NAMES.flatMap((names, place) =>
    names.split('|').map((name) => reading(name, String.fromCharCode(65 + place), 'letter names')),
  ),
  ...Array.from({ length: 100 }, (_, value) => reading(numberName(value), String(value), 'numbers as words')),
  reading('niner', '9', 'NATO words'),
  ...Object.entries(MARKS).map(([word, mark]) => reading(word, mark, 'punctuation as words')),
  ...words('capital uppercase lowercase').map((word) => reading(word, '', 'letter names')),
]);

const WORD = new RegExp(
  `\\b(?:x-ray|double-(?:u|you)|(?:${TENS.join('|')})-(?:${UNITS.slice(1, 10).join('|')})|[a-z]{2,10})\\b`,
  'gi',
);
const TELLING = [
  ...NATO,
  ...UNITS,
  ...TENS,
  ...words('niner bee dee eff gee aitch jay kay ess tee vee zee zed el em en ar ay ee'),
].join('|');
/** Two spelling words in a row, or a mark by name: prose has "one" and "hotel", but seldom side by side. */
const SPELLING = new RegExp(
  `\\b(?:(?:${TELLING})[^a-z]{1,12}(?:(?:capital|uppercase|lowercase) )?(?:${TELLING})|dash|hyphen|underscore|dot)\\b`,
  'i',
);

/** The text with NATO words, letter names, numbers and marks written as the characters that they stand for. */
export function unspoken(source: string): Layer | undefined {
  return SPELLING.test(source) ? rewrite(source, WORD, (word) => READINGS.get(word.toLowerCase())) : undefined;
}

/** The text with its numbers in words: digit by digit, and two digits at a time. */
export function spellNumbers(text: string): string[] {
  return [/\d/g, /[1-9]\d|\d/g].map((number) => text.replace(number, (digits) => numberName(Number(digits))));
}
