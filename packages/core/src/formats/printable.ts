/** Controls, invisible and direction-changing characters, and halves of a surrogate pair. Joiners shape real text. */
const UNPRINTABLE = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]/gu;

/** Spells out what would act on a terminal, break XML or hide from the reader. */
export function visible(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** Also breaks the markers by which a log line commands GitHub Actions, Azure Pipelines or TeamCity. */
export function printable(text: string): string {
  return visible(text)
    .replace(/##(?=\w{0,20}\[)/g, '# #')
    .replace(/(?<![\w:\]])::(?=[a-z])|^([ \t]*)::/gim, '$1: :');
}

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' ').trim());
