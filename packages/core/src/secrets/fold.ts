/** For each Latin letter, the characters that pass for it and that Unicode normalization leaves alone. */
const LOOK_ALIKES = {
  a: 'АаΑαɑᴀᎪꓮ⠁',
  b: 'ВвЬьΒβʙƄᏴꓐ⠃',
  c: 'СсϹϲᴄᏟꓚ⠉',
  d: 'ԀԁᴅĐđᎠꓓ⠙',
  e: 'ЕеЄєΕεᴇɛᎬꓰ⠑',
  f: 'Ϝϝꜰƒꓝ⠋',
  g: 'ԌԍɡɢցᏀꓖ⠛',
  h: 'НнҺһΗʜհĦħᎻꓧ⠓',
  i: 'ІіӀΙιıɪɩꓲ⠊',
  j: 'ЈјͿϳᴊȷᎫꓙ⠚',
  k: 'КкΚκᴋᏦꓗ⠅',
  l: 'ӏʟŁłᏞꓡ⠇',
  m: 'МмΜᴍᎷꓟ⠍',
  n: 'Νηɴոꓠ⠝',
  o: 'ОоΟοᴏՕօØøꓳ⠕',
  p: 'РрΡρᴘᏢꓑ⠏',
  q: 'Ԛԛꞯզ⠟',
  r: 'ʀᏒꓣ⠗',
  s: 'ЅѕꜱՏᏚꓢ⠎',
  t: 'ТтΤτᴛᎢꓔ⠞',
  u: 'υᴜՍսꓴ⠥',
  v: 'ѴѵνᴠᏙꓦ⠧',
  w: 'ԜԝωᴡᎳꓪ⠺',
  x: 'ХхΧχꓫ⠭',
  y: 'УуҮүΥγʏꓬ⠽',
  z: 'ΖᴢᏃꓜ⠵',
};

const LATIN_OF = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([latin, others]) => [...others].map((other) => [other, latin] as const)),
);

/** Where A stands in the alphabets of negative circled, negative squared and regional indicator letters. */
const PICTURE_ALPHABETS = [0x1f150, 0x1f170, 0x1f1e6];
const TAG_BLOCK = 0xe0000;
const ACCENT_OR_INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}]|(?=\p{M})\p{Script=Inherited}/u;
const DIGIT = /\p{Nd}/u;
const MAX_EXPANSION = 3;

/** Scripts that set no space between words, or that glue particles to them. */
export const UNSPACED = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

export interface Folded {
  /** The lower-case letters or digits that the character stands for; none for punctuation. */
  letters: string;
  /** Whether a word ends before it and another starts after it. */
  separates: boolean;
}

const folded = new Map<number, Folded>();

export function foldCharacter(codePoint: number): Folded {
  let result = folded.get(codePoint);
  if (!result) {
    const character = String.fromCodePoint(codePoint);
    const letters = lettersFor(character, codePoint);
    result = { letters, separates: letters ? UNSPACED.test(character) : !ACCENT_OR_INVISIBLE.test(character) };
    folded.set(codePoint, result);
  }
  return result;
}

function lettersFor(character: string, codePoint: number): string {
  if (codePoint > TAG_BLOCK && codePoint < TAG_BLOCK + 128) return foldCharacter(codePoint - TAG_BLOCK).letters;
  if (ACCENT_OR_INVISIBLE.test(character)) return '';
  const alphabet = PICTURE_ALPHABETS.find((first) => codePoint >= first && codePoint < first + 26);
  if (alphabet) return String.fromCharCode(97 + codePoint - alphabet);
  if (DIGIT.test(character)) return digitValue(codePoint);
  const parts = LATIN_OF.get(character) ?? character.normalize(UNSPACED.test(character) ? 'NFKC' : 'NFKD');
  const letters = [...parts]
    .filter((part) => /[\p{L}\p{N}\p{M}]/u.test(part) && !ACCENT_OR_INVISIBLE.test(part))
    .map((part) => LATIN_OF.get(part) ?? part.toLowerCase())
    .join('');
  return letters.length > MAX_EXPANSION ? '' : letters;
}

/** Unicode lays out every script's digits in order from zero. */
function digitValue(codePoint: number): string {
  let zero = codePoint;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((codePoint - zero) % 10);
}

/** The text as bare lower-case letters and digits. */
export function fold(text: string): string {
  let letters = '';
  for (const character of text) letters += foldCharacter(character.codePointAt(0) as number).letters;
  return letters;
}
