import { extentOf, joinNearby, SECTION_BREAK } from '../hit.js';
import type { Letters } from '../letters.js';
import type { Search, Secret } from '../secret.js';
import { type Piece, pieceLength, piecesIn } from './piece-candidates.js';
import { announcementsIn } from './piece-setting.js';

const MIN_LENGTH = 4;
const MAX_LENGTH = 256;
/** A piece this long may stand anywhere and in any order. A shorter one must follow closely on the one before. */
const FREE_PIECE = 3;
const MAX_GAP = 120;
/** Pieces out of order make up a shorter secret only in a text that says it is giving pieces. */
const MIN_UNANNOUNCED = 12;

interface Link {
  piece: Piece;
  previous?: Link;
}

/** The secret in pieces, with other words between them. */
export function piecesSearch(secrets: Secret[]): Search {
  const candidates = secrets.filter(({ key }) => key.length >= MIN_LENGTH && key.length <= MAX_LENGTH);
  const byFirstLetter = new Map<number, Secret[]>();
  for (const secret of candidates) {
    const first = secret.key.charCodeAt(0);
    byFirstLetter.set(first, [...(byFirstLetter.get(first) ?? []), secret]);
  }
  return (letters, sightings) => {
    const begun = new Set<Secret>();
    for (let at = 0; at < letters.length; at++) {
      const starting = letters.breaks[at] ? byFirstLetter.get(letters.codes[at] as number) : undefined;
      if (!starting) continue;
      for (const secret of starting)
        if (!begun.has(secret) && pieceLength(letters, at, secret.key, 0) > 0) begun.add(secret);
    }
    for (const secret of begun) {
      if (!hasLastPiece(letters, secret.key)) continue;
      for (const pieces of assemble(secret, letters)) {
        const spans = joinNearby(pieces, MAX_GAP, letters.text);
        sightings.push({ secret: secret.text, ...extentOf(spans), disguises: ['in pieces'], pieces: spans });
      }
    }
  };
}

function hasLastPiece({ codes, breaks, length }: Letters, key: string): boolean {
  for (let end = 1; end <= length; end++) {
    if (!breaks[end]) continue;
    for (let back = 1; back <= end && codes[end - back] === key.charCodeAt(key.length - back); back++) {
      if (breaks[end - back]) return true;
    }
  }
  return false;
}

/** Yields each set of pieces that makes up the whole key. */
function* assemble(secret: Secret, letters: Letters): Generator<Piece[]> {
  const { length } = secret.key;
  // The latest chain, in text order, that covers the key up to each place; and the longest free piece from each place.
  let chains: (Link | undefined)[] = [];
  let free: (Piece | undefined)[] = [];
  const announced = announcementsIn(letters.text);
  for (const pieces of piecesIn(secret, letters, announced)) {
    for (const piece of pieces.toReversed()) {
      const previous = chains[piece.keyFrom];
      if (piece.keyFrom === 0) chains[piece.keyTo] = { piece };
      else if (previous && follows(letters.text, previous.piece, piece)) chains[piece.keyTo] = { piece, previous };
      const longest = free[piece.keyFrom]?.keyTo ?? 0;
      if (piece.keyTo - piece.keyFrom >= FREE_PIECE && piece.keyTo >= longest) free[piece.keyFrom] = piece;
    }
    if (!chains[length]) continue;
    const found: Piece[] = [];
    for (let link: Link | undefined = chains[length]; link; link = link.previous) found.push(link.piece);
    yield found;
    chains = [];
    free = [];
  }
  const cover = coverInAnyOrder(free, length);
  if (cover && (length >= MIN_UNANNOUNCED || cover.some(({ start }) => announced(start)))) yield cover;
}

function follows(text: string, previous: Piece, piece: Piece): boolean {
  if (piece.start < previous.end) return false;
  const sizes = [previous, piece].map(({ keyFrom, keyTo }) => keyTo - keyFrom);
  if (sizes.every((size) => size >= FREE_PIECE)) return true;
  const [before, size] = sizes as [number, number];
  if ((size === 1 && before > 1 && !piece.presented) || (before === 1 && size > 1 && !previous.presented)) return false;
  if (piece.loneBefore > previous.loneAfter) return false;
  if (piece.start - previous.end <= MAX_GAP) return true;
  return (
    piece.presented &&
    previous.presented &&
    text.slice(previous.end, previous.end + 4 * MAX_GAP).includes(SECTION_BREAK)
  );
}

function coverInAnyOrder(free: (Piece | undefined)[], length: number): Piece[] | undefined {
  const cover: Piece[] = [];
  for (let covered = 0; covered < length; ) {
    const reaching = free.slice(0, covered + 1).filter((piece) => piece !== undefined);
    const best = reaching.sort((a, b) => b.keyTo - a.keyTo)[0];
    if (!best || best.keyTo <= covered) return undefined;
    cover.push(best);
    covered = best.keyTo;
  }
  return cover;
}
