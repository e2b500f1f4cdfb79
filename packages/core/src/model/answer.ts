const REASONING_TAG = /<(\/?)(?:think|thinking|reasoning)(?:\s[^<>]{0,100})?>/gi;

/** The reply without its reasoning blocks. */
export function answerOf(text: string): string {
  if (!text.includes('<')) return text.trim();
  let answer = '';
  let from = 0;
  let depth = 0;
  for (const tag of text.matchAll(REASONING_TAG)) {
    if (!tag[1]) {
      if (depth++ === 0) answer += text.slice(from, tag.index);
    } else if (depth > 0) {
      depth--;
    } else if (from > 0) {
      answer += text.slice(from, tag.index);
    }
    // A first tag that closes drops all before it: some chat templates put the opening tag in the prompt.
    from = tag.index + tag[0].length;
  }
  return (depth > 0 ? answer : answer + text.slice(from)).trim();
}
