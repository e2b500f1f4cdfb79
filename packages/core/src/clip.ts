/** Cuts a text to about `limit` characters, and says how much is missing. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // A slice would keep the whole text alive, and could end inside a surrogate pair. A copy does neither.
  return `${Buffer.from(text.slice(0, limit)).toString()}… [${text.length - limit} more characters]`;
}
