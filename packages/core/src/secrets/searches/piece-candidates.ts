import type { Span } from '../hit.js';
import { agreement, type Letters, spanOf } from '../letters.js';
import type { Secret } from '../secret.js';
import { confidenceIn, settingOf } from './piece-setting.js';

export interface Piece extends Span {
  keyFrom: number;
  keyTo: number;
  /** Quoted or introduced, and not merely a lone letter in a sentence. */
  presented: boolean;
  /** How many lone letters the text has before it. */
  loneBefore: number;
  loneAfter: number;
}

/** The length of the longest run of whole words, on one line, that agrees with the key from `offset` on. */
export function pieceLength(letters: Letters, at: number, key: string, offset: number): number {
  const most = agreement(letters, at, key, offset);
  let length = 0;
  for (let count = 1; count <= most; count++) {
    if (!letters.breaks[at + count]) continue;
    length = count;
    if (count < most && letters.text.slice(letters.origins[at + count - 1], letters.origins[at + count]).includes('\n'))
      break;
  }
  return length;
}

/** For each word of the text, the pieces of the secret that start there. */
export function* piecesIn(
  secret: Secret,
  letters: Letters,
  announced: (offset: number) => boolean,
): Generator<Piece[]> {
  const { key } = secret;
  const { text, codes, breaks } = letters;
  let lone = 0;
  for (let at = 0; at < letters.length; at++) {
    if (!breaks[at]) continue;
    const letter = String.fromCharCode(codes[at] as number);
    const loneBefore = lone;
    if (isLoneLetter(letters, at)) lone++;
    let pieces: Piece[] | undefined;
    let judged: (Span & { length: number; presented: boolean; counts: boolean }) | undefined;
    for (let keyFrom = key.indexOf(letter); keyFrom >= 0; keyFrom = key.indexOf(letter, keyFrom + 1)) {
      const length = pieceLength(letters, at, key, keyFrom);
      if (length === 0) continue;
      if (length === key.length) {
        at += length - 1;
        break;
      }
      if (judged?.length !== length) {
        const span = spanOf(letters, at, at + length);
        const setting = settingOf(text, span);
        const confidence = confidenceIn(secret, text.slice(span.start, span.end), setting);
        const counts = confidence === 'sure' || (confidence === 'announced' && announced(span.start));
        judged = { length, start: span.start, end: span.end, presented: setting.setOff || setting.introduced, counts };
      }
      if (!judged.counts) continue;
      let loneAfter = lone;
      for (let inside = at + 1; inside < at + length; inside++) if (isLoneLetter(letters, inside)) loneAfter++;
      const { start, end, presented } = judged;
      pieces ??= [];
      pieces.push({ start, end, keyFrom, keyTo: keyFrom + length, presented, loneBefore, loneAfter });
    }
    if (pieces) yield pieces;
  }
}

/** A word of one Latin letter, other than "a", "I" and the end of "it's". Code and formulas are full of them. */
function isLoneLetter({ text, codes, origins, breaks }: Letters, at: number): boolean {
  const code = codes[at] as number;
  if (!breaks[at] || !breaks[at + 1] || code <= 97 || code > 122 || code === 105) return false;
  return (
    at === 0 ||
    (origins[at] as number) - (origins[at - 1] as number) !== 2 ||
    !/['’]/.test(text.charAt((origins[at] as number) - 1))
  );
}
