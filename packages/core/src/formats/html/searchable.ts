import { type Content, type Markup, markup } from './markup.js';

/** Marks an element whose text the search reads. It must be the first attribute, and the element may hold only `<mark>`. */
export const SEARCHED = markup`data-words`;

export const searchable = (text: Content): Markup => markup`<span ${SEARCHED}>${text}</span>`;
