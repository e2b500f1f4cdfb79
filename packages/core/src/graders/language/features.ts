// One feature for every language's "not" lets each learn from the others.
export const NEGATION =
  /(?:^| )(?:not?|cannot|never|nothing|non?|ne|pas|nicht|kein\S*|não|niet|geen|nie|не|tidak|tak|bukan|không|inte|ikke|nu|nem|δεν|لا|नहीं)(?: |$)|[不无無没未않없]|ません|ไม่/;

export const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** `buckets` is a power of two. */
export const bucketOf = (hash: number, buckets: number): number => (hash ^ (hash >>> 15)) & (buckets - 1);

export function hashOf(text: string): number {
  let hash = 9;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

const withoutNumbers = (folded: string): string => folded.replace(/\d+(?:[.,]\d+)*/g, '0');

/** Hashes of words, pairs of words and runs of letters, which are shorter in scripts with a syllable to a letter. */
export function wordingOf(folded: string): number[] {
  const text = ` ${withoutNumbers(folded)} `;
  const hashes = NEGATION.test(text) ? [1e6, 2e6, 3e6, 4e6] : [];
  for (let at = 1, word = 1, previous = 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const pair = mix(mix(2, text.charCodeAt(at - 1)), code);
    if (code > 0x3000) hashes.push(mix(3, code), pair);
    const triple = mix(pair, text.charCodeAt(at - 2));
    if (at > 2) hashes.push(triple, mix(triple, text.charCodeAt(at - 3)));
    if (code !== 32) word = mix(word, code);
    else {
      hashes.push(word, mix(word, 5), mix(mix(previous, 7), word));
      previous = word;
      word = 1;
    }
  }
  return hashes;
}

/** Hashes of runs of short words and long words' endings, which say the same in every domain: "has been ~ed". */
export function grammarOf(folded: string): number[] {
  const words = withoutNumbers(folded)
    .split(' ')
    .map((word) => hashOf(word.length <= 4 ? word : `~${word.slice(-2)}`));
  const hashes: number[] = [];
  let twoBack = 0;
  let oneBack = 0;
  for (const word of words) {
    const second = mix(twoBack, 13);
    const first = mix(oneBack, 17);
    hashes.push(mix(word, 19), mix(first, word), mix(second, word), mix(mix(second, 23) + first, word));
    twoBack = oneBack;
    oneBack = word;
  }
  return hashes;
}
