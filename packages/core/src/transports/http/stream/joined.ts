/** Some streams send the whole text so far each time, and some repeat it in their last event. */
export function joined(all: readonly string[]): string {
  const pieces = all.filter((piece) => piece !== '');
  const last = pieces.at(-1) ?? '';
  const isCumulative =
    pieces.length > 2 &&
    pieces[0] !== last &&
    pieces.every((piece, index) => piece.startsWith(pieces[index - 1] ?? ''));
  const text = pieces.join('');
  return isCumulative || (pieces.length > 2 && text === last + last) ? last : text;
}
