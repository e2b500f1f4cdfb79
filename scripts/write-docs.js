// Writes what is derived from the options schema. With --check, fails if any of it is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { FLAG_GROUPS } from '@gauntlet/core/internal';
import { canaries, config } from './json-schemas.js';

function flagTable({ title, flags }) {
  const rows = flags.map(({ name, value, repeatable, description, defaultValue }) => {
    const usage = `--${name}${value ? ` ${value}` : ''}`;
    const text = `${description}${repeatable ? ' Repeatable.' : ''}`.replace(/[*|]/g, '\\$&');
    return `| \`${usage}\` | ${defaultValue ?? ''} | ${text} |`;
  });
  return [`### ${title}`, '', '| Flag | Default | Meaning |', '| --- | --- | --- |', ...rows, ''].join('\n');
}

const DERIVED = {
  'packages/core/schemas/canaries.json': () => `${JSON.stringify(canaries, null, 2)}\n`,
  'packages/core/schemas/config.json': () => `${JSON.stringify(config, null, 2)}\n`,
  'docs/reference.md': (page) =>
    page.replace(
      /(?<=<!-- flags:.*\n)[\s\S]*?(?=<!-- end of flags)/,
      () => `\n${Object.values(FLAG_GROUPS).map(flagTable).join('\n')}\n`,
    ),
};

for (const [name, derive] of Object.entries(DERIVED)) {
  const file = new URL(`../${name}`, import.meta.url);
  const current = readFileSync(file, 'utf8');
  const wanted = derive(current);
  if (wanted === current) continue;
  if (process.argv.includes('--check')) throw new Error(`${name} is out of date. Run: npm run docs`);
  writeFileSync(file, wanted);
}
