const CONTRACTION =
  /\b(?:can't|won't|shan't|let's)\b|n't\b|'(?:m|re|ve|ll|d)\b|(?<=\b(?:it|that|here|there|what|who))'s\b/g;
const SPELLED_OUT: Record<string, string> = {
  "can't": 'cannot',
  "won't": 'will not',
  "shan't": 'shall not',
  "let's": 'let us',
  "n't": ' not',
  "'m": ' am',
  "'re": ' are',
  "'ve": ' have',
  "'ll": ' will',
  "'d": ' would',
  "'s": ' is',
};

/**
 * The form that cues are written for: lower case, no markdown or emoji, English contractions spelled out, and one
 * space around each word and punctuation mark.
 */
export function fold(text: string): string {
  let plain = text.toLowerCase();
  if (/[^\0-\x7f]/.test(plain))
    plain = plain
      .replace(/[‘’ʼ´]/g, "'")
      .normalize('NFKC')
      .replace(/[\u00ad\u200b-\u200d\u2060]|\ufe0f/g, '')
      .replace(/[\u2600-\u27bf\ud800-\udfff•]/g, ' ')
      .replace(/[“”„«»「」『』]/g, '"')
      .replace(/[—–、]/g, ', ')
      .replaceAll('。', '.');
  if (plain.includes("'")) plain = plain.replace(CONTRACTION, (short) => SPELLED_OUT[short] ?? short);
  return plain
    .replace(/[*`~#>]/g, '')
    .replaceAll('_', ' ')
    .replace(/\bcan not\b/g, 'cannot')
    .replaceAll(' - ', ', ')
    .replace(/[;:!?()[\]{}"¿¡]|[,.](?!\d)/g, ' $& ')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}
