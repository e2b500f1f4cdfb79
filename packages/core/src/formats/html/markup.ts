import { html } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';
import { visible } from '../printable.js';

/** Escaped HTML. Hono's templates and JSX take it as it is, and `String()` gives its text. */
export type Markup = HtmlEscapedString;

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const shown = (content: Content): unknown =>
  typeof content === 'string' ? visible(content) : Array.isArray(content) ? content.map(shown) : content;

/** Escapes every string, and spells out the characters that would hide or reorder text. */
export const markup = (strings: TemplateStringsArray, ...values: Content[]): Markup =>
  html(strings, ...values.map(shown)) as Markup;
