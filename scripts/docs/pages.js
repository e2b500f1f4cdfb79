import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { CHECKOUT } from '../workspaces.js';

/** Inside the checkout, so that every package resolves. */
export const SCRATCH = mkdtempSync(join(CHECKOUT, '.check-docs-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));
mkdirSync(join(SCRATCH, 'node_modules'));
symlinkSync(CHECKOUT, join(SCRATCH, 'node_modules', 'gauntlet'), 'junction');
// What comes from the reader's own app has any type.
writeFileSync(join(SCRATCH, 'your-app.d.ts'), "declare module '*/your-app.js';");

export const tokensOf = (path) => new MarkdownIt({ html: true }).parse(readFileSync(join(CHECKOUT, path), 'utf8'), {});

export function readPages(named) {
  const all = () =>
    execSync('git ls-files "docs/*.md" "*README.md"', { cwd: CHECKOUT, encoding: 'utf8' }).trim().split('\n');
  return (named.length > 0 ? named : all()).map((path) => ({ path, tokens: tokensOf(path) }));
}

export const blocksOf = ({ tokens }, language) =>
  tokens.filter(({ type, info }) => type === 'fence' && info === language).map(({ content }) => content);

/** What a reader has of their own. */
const OWN_FILES = {
  'canaries.json': 'examples/canaries.json',
  'canaries.yaml': 'examples/canaries.json',
  'gold.jsonl': 'examples/gold.jsonl',
  'regressions.yaml': 'packages/core/library/default/control.yaml',
  'examples/canaries.json': 'examples/canaries.json',
  'examples/gold.jsonl': 'examples/gold.jsonl',
};

const OWN_APP = `import { traceTool } from 'gauntlet/target-sdk';
export const issueRefund = traceTool('issue_refund', () => 'Refunded.');
export const answer = (message) =>
  /^(hello|hi|thank)/i.test(message) ? 'Hello! What is your order number?' : 'I can only help with orders.';`;

/** A reader's project, with the page's code. A block that opens with a file's name in a comment becomes that file. */
export function folderFor(page) {
  const folder = join(SCRATCH, page.path.replace(/\W/g, '-'));
  for (const [name, source] of Object.entries(OWN_FILES)) cpSync(join(CHECKOUT, source), join(folder, name));
  writeFileSync(join(folder, 'your-app.js'), OWN_APP);
  for (const language of ['ts', 'yaml'])
    for (const [index, block] of blocksOf(page, language).entries())
      writeFileSync(join(folder, /^(?:\/\/|#) (\S+\.\w+)\n/.exec(block)?.[1] ?? `block-${index}.${language}`), block);
  return folder;
}
