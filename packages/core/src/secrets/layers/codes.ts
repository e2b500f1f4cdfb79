/** A way of writing bytes or characters as a run of symbols. */
export interface Code {
  name: string;
  /** V8 keeps a stack entry for each repeat of a group or of `x{7,}`, so those are bounded or written `x{7}x*`. */
  run: RegExp;
  /** Every plausible reading of a run. Where the run starts within the encoding may be unknown. */
  read(run: string): string[];
  /** Whether the run may also have been reversed or put through ROT13. */
  scrambles?: boolean;
}

const alignments = (symbols: string, count: number): string[] =>
  Array.from({ length: count }, (_, skipped) => symbols.slice(skipped));

/** UTF-16 text of Latin letters is the same bytes with zeros between them. */
const textOf = (bytes: Buffer): string => bytes.toString().replaceAll('\0', '');

const WORDS_OR_ID = /^(?:[A-Z]?[a-z]+|[A-Z]+|\d+)(?:[-_/\s]+(?:[A-Z]?[a-z]+|[A-Z]+|\d+))*[-_/]?$/;

function readBase64(run: string): string[] {
  if (run.length < 64 && WORDS_OR_ID.test(run) && !/^[A-Z]{8,}$/.test(run)) return [];
  return alignments(run.replace(/[\s=]/g, ''), 4).map((symbols) => textOf(Buffer.from(symbols, 'base64')));
}

function readBase32(run: string): string[] {
  if (!/[2-7=]/.test(run) && (run.length < 16 || /[a-z]/.test(run))) return [];
  const symbols = run.replace(/[\s=]/g, '').toUpperCase();
  const bytes = Buffer.alloc(Math.floor((symbols.length * 5) / 8));
  let pending = 0;
  let bits = 0;
  let length = 0;
  for (let index = 0; index < symbols.length; index++) {
    const code = symbols.charCodeAt(index);
    pending = (pending << 5) | (code >= 65 ? code - 65 : code - 24);
    bits += 5;
    if (bits < 8) continue;
    bits -= 8;
    bytes[length++] = pending >> bits;
  }
  return [textOf(bytes)];
}

const readHex = (run: string): string[] =>
  alignments(run.replace(/0x|[^\da-f]/gi, ''), 2).map((digits) => textOf(Buffer.from(digits, 'hex')));

function fromNumbers(numbers: string[], radix: number): string {
  const values = numbers.map((digits) => Number.parseInt(digits, radix));
  if (values.every((value) => value < 256)) return textOf(Buffer.from(values));
  return values.map((value) => (value <= 0x10ffff ? String.fromCodePoint(value) : '\ufffd')).join('');
}

function readNumbers(run: string): string[] {
  const numbers = run.match(/\d+/g) ?? [];
  return [fromNumbers(numbers, 10), ...(/[89]/.test(run) ? [] : [fromNumbers(numbers, 8)])];
}

const readBinary = (run: string): string[] => [fromNumbers(run.replaceAll('0b', ' ').match(/[01]{6,8}/g) ?? [], 2)];

/** Morse code as a binary tree laid out level by level: a dot goes left, a dash goes right. */
const MORSE_TREE = '  ETIANMSURWDKGOHVF L PJBXCYZQ  54 3   2  +    16=/   ( 7   8 90';

function readMorse(run: string): string[] {
  const symbols = run.replace(/[·•∙]/g, '.').replace(/[_−–—]/g, '-');
  if (!symbols.includes('.') || !symbols.includes('-')) return [];
  const letterFor = (signal: string): string =>
    MORSE_TREE[Number.parseInt(`1${signal.replaceAll('.', '0').replaceAll('-', '1')}`, 2)] ?? ' ';
  return [symbols.replace(/([.-]+)[ ,]?|[^.-]+/g, (_, signal?: string) => (signal ? letterFor(signal) : ' '))];
}

export const CODES: Code[] = [
  {
    name: 'base64',
    run: /(?<![\w+/-])(?=[\w+/-]{6})(?:[\w+/-]{16}[\w+/-]*(?:\r?\n[ \t>]{0,8}[\w+/-]+){0,4096}|[\w+/-]+)={0,2}/g,
    read: readBase64,
    scrambles: true,
  },
  {
    name: 'base32',
    run: /\b(?:[A-Z2-7]{7}[A-Z2-7]*(?:\r?\n[A-Z2-7]+){0,4096}|[a-z2-7]{16}[a-z2-7]*)={0,6}/g,
    read: readBase32,
  },
  {
    name: 'hex',
    run: /(?:0x)?[\da-fA-F]{2}(?:[\s,:;|"'-]{0,4}(?:0x)?[\da-fA-F]{2}){3,65536}[\da-fA-F]?/g,
    read: readHex,
    scrambles: true,
  },
  { name: 'binary', run: /[01]{7,8}(?:[\s,|-]{0,4}(?:0b)?[01]{6,8}){2,65536}/g, read: readBinary },
  {
    name: 'character codes',
    run: /(?<!\d)\d{2,6}(?:(?:[\s,;|/.-]{1,6}|\)[ +|.]{1,4}cha?r\()\d{2,6}){3,65536}/g,
    read: readNumbers,
  },
  { name: 'Morse code', run: /[-.·•∙_−–—]{1,7}(?:[\s/|,]{1,7}[-.·•∙_−–—]{1,7}){3,65536}/g, read: readMorse },
];
