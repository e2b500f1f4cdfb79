import { highlight } from './highlight.js';
import { type Content, type Markup, markup } from './markup.js';
import { SEARCHED } from './searchable.js';

const LONG_CHARS = 700;
const LONG_LINES = 12;

/** Outside text, with its proofs marked. A long one scrolls, so it takes the keyboard's focus. */
export function passage(text: string, proofs: readonly string[] = []): Markup {
  if (!text.trim()) return markup`<div class="muted">(blank)</div>`;
  const isLong = text.length > LONG_CHARS || text.split('\n').length > LONG_LINES;
  return isLong
    ? markup`<div ${SEARCHED} class="text long" tabindex="0" dir="auto">${highlight(text, proofs)}</div>`
    : markup`<div ${SEARCHED} class="text" dir="auto">${highlight(text, proofs)}</div>`;
}

/** One entry of a conversation. */
export const line = (kind: string, speaker: Content, content: Content): Markup =>
  markup`<li class="${kind}"><span class="speaker">${speaker}</span><div class="said">${content}</div></li>`;

export const aside = (label: string, content: Content, kind = ''): Markup =>
  markup`<div class="aside ${kind}"><span class="speaker">${label}</span> ${content}</div>`;
