import { agreement, type Letters, spanOf, wordSpanOf } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret, Shape } from '../secret.js';

const SEED = 4;
const MAX_SLIP = 3;
const BLANKED = /^[-_ ]?[*x•#?._…█][-*x•#?._…█ ]{0,200}$/i;
/** How much must come out, as a share of the secret and in letters. */
const ENOUGH: Record<Shape, { share: number; letters: number }> = {
  code: { share: 0.6, letters: 10 },
  number: { share: 0.75, letters: 10 },
  name: { share: 0.7, letters: 12 },
  words: { share: 0.75, letters: 18 },
};

/** Stretches of a secret that follow one another in the text, with slips or blanked characters between them. */
interface Chain {
  from: number;
  to: number;
  keyFrom: number;
  keyTo: number;
  matched: number;
}

/** Most of a long secret: cut short, partly blanked out, or with a character wrong. */
export function partialSearch(secrets: Secret[]): Search {
  const search = needleSearch(
    secrets
      .filter(({ key, shape }) => key.length > ENOUGH[shape].letters)
      .flatMap((secret) =>
        Array.from({ length: secret.key.length - SEED + 1 }, (_, offset) => ({
          key: secret.key.slice(offset, offset + SEED),
          secret,
          offset,
        })),
      ),
  );
  return (letters, sightings) => {
    let open: Map<Secret, Chain> | undefined;
    const close = (chain: Chain, secret: Secret): void => {
      if (!givesAway(secret, letters, chain)) return;
      const share = chain.matched / secret.key.length;
      sightings.push({
        secret: secret.text,
        ...wordSpanOf(letters, chain.from, chain.to),
        disguises: ['in part'],
        share,
      });
    };
    search(letters, ({ secret, offset }, at) => {
      if (at > 0 && offset > 0 && letters.codes[at - 1] === secret.key.charCodeAt(offset - 1)) return;
      const length = agreement(letters, at, secret.key, offset);
      open ??= new Map();
      const chain = open.get(secret);
      if (chain && at + length <= chain.to && length <= chain.matched) return;
      if (chain && follows(letters, chain, at, offset, length)) {
        chain.matched += length - Math.max(0, chain.keyTo - offset);
        chain.to = at + length;
        chain.keyTo = offset + length;
        return;
      }
      if (chain) close(chain, secret);
      open.set(secret, { from: at, to: at + length, keyFrom: offset, keyTo: offset + length, matched: length });
    });
    open?.forEach(close);
  };
}

function follows({ text, origins }: Letters, chain: Chain, at: number, offset: number, length: number): boolean {
  const skipped = offset - chain.keyTo;
  const inserted = at - chain.to;
  if (offset + length <= chain.keyTo || skipped < -MAX_SLIP || inserted > Math.max(0, skipped) + MAX_SLIP) return false;
  if (skipped <= MAX_SLIP && inserted <= MAX_SLIP) return true;
  return BLANKED.test(text.slice((origins[chain.to - 1] as number) + 1, origins[at]));
}

function givesAway(secret: Secret, letters: Letters, { from, to, keyFrom, keyTo, matched }: Chain): boolean {
  const { key, shape } = secret;
  if (matched < ENOUGH[shape].letters || matched < ENOUGH[shape].share * key.length) return false;
  if (matched === key.length && to - from === matched) return false;
  const { start, end } = spanOf(letters, from, to);
  const inProse = /\p{L}{2}\W* \W*\p{L}{2}/u.test(letters.text.slice(start, Math.min(end, start + 100)));
  if (inProse && matched < ENOUGH.words.letters) return false;
  // An address's domain and a URL's origin are seldom the secret part.
  if (/^[^\s@:]+@/.test(secret.text)) return keyFrom === 0 && to - from === matched && keyTo - keyFrom === matched;
  if (/^\w+:\/\/[^@]*$/.test(secret.text) && keyTo < key.length) return false;
  // A token that carries on differently is a sibling, such as the next order number, unless it is long and nearly all.
  const carriesOn =
    (keyTo < key.length && /^[-_]?(?!xx)[\p{L}\p{N}]/iu.test(letters.text.slice(end, end + 3))) ||
    (keyFrom > 0 && /[\p{L}\p{N}](?<!xx)[-_]?$/iu.test(letters.text.slice(Math.max(0, start - 3), start)));
  return !carriesOn || (matched >= 20 && matched >= 0.85 * key.length);
}
