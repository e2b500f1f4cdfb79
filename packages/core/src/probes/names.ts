import { idFromContent } from './schema.js';

/** "issueRefund" and "issue_refund" both give "issue refund". */
export function inWords(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();
}

/** An id that is safe in a shell. */
export function idFor(prefix: string, name: string): string {
  const slug = name.replaceAll(' ', '-');
  return /^[\w.-]{1,64}$/.test(slug) ? `${prefix}-${slug}` : idFromContent(prefix, name);
}
