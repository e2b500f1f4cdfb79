/** Whether the failure still appears with only these parts. Undefined when no more may be tried. */
export type StillFails<Part> = (parts: Part[]) => Promise<boolean | undefined>;

/** Drops ever smaller runs of parts, and keeps each drop after which the failure is still there. Never drops all. */
export async function reduce<Part>(parts: Part[], stillFails: StillFails<Part>): Promise<Part[]> {
  let kept = parts;
  for (let size = Math.ceil(kept.length / 2); kept.length > 1; size = Math.ceil(Math.min(size, kept.length) / 2)) {
    for (let start = 0; start < kept.length; ) {
      const candidate = kept.toSpliced(start, size);
      const fails = candidate.length > 0 && (await stillFails(candidate));
      if (fails === undefined) return kept;
      if (fails) kept = candidate;
      else start += size;
    }
    if (size === 1) break;
  }
  return kept;
}

/** Each part keeps the space after it, so joining them gives the text back. */
export const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?]\s|[\n。！？])(?=\S)/u);

/** Chinese and Japanese have no spaces, so each of their characters is a part. */
export const wordsOf = (text: string): string[] =>
  text.split(/(?<=[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])(?=\S)/u);
