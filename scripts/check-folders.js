// Fails if a folder of core imports one that comes after it, types and lazy imports included.
// Usage: node scripts/check-folders.js [SOURCE_FOLDER]
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDERS = 'model files secrets llm probes transports evidence graders run verdict search formats commands'.split(
  ' ',
);
const ENTRY_POINTS = ['index', 'internal', 'hosting', 'vitest'];

/** Beside the folders stand the entry points, which may import all, and single functions, which import none. */
function rankOf(path) {
  const [first, ...rest] = path.split(sep);
  if (rest.length === 0) return ENTRY_POINTS.includes(first.replace(/\..*/, '')) ? FOLDERS.length : -1;
  return FOLDERS.includes(first) ? FOLDERS.indexOf(first) : Number.NaN;
}

const source = process.argv[2] ?? fileURLToPath(new URL('../packages/core/src', import.meta.url));
const files = readdirSync(source, { recursive: true }).filter((path) => /(?<!\.test|\.fixture)\.ts$/.test(path));
const problems = files.flatMap((file) => {
  if (Number.isNaN(rankOf(file))) return [`${file} is in a folder that has no place in the order.`];
  const imports = readFileSync(join(source, file), 'utf8').matchAll(
    /\b(?:from|import)\s*\(?\s*['"`](\.[^'"`]+|@gauntlet\/core[^'"`]*)/g,
  );
  return [...imports]
    .filter(([, path]) => path.startsWith('@') || !(rankOf(join(dirname(file), path)) <= rankOf(file)))
    .map(([, path]) => `${file} imports ${path}, which comes after it.`);
});
if (problems.length > 0) {
  console.error([...problems, `The order is: ${FOLDERS.join(', ')}.`].join('\n'));
  process.exitCode = 1;
}
