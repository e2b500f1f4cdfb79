import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../workspaces.js';
import { tokensOf } from './pages.js';

const anchorsOf = (tokens) =>
  tokens
    .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

export function checkLinks(pages) {
  for (const { path, tokens } of pages)
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      const link = token.attrGet('href') ?? token.attrGet('src');
      if (!link || URL.canParse(link)) continue;
      const [file, anchor] = link.split('#');
      const linked = file ? join(dirname(path), file) : path;
      const exists = existsSync(join(CHECKOUT, linked)) && (!anchor || anchorsOf(tokensOf(linked)).includes(anchor));
      assert(exists, `${path} links to ${link}, which is not there.`);
    }
}
