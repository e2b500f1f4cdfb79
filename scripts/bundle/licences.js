import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

async function licenceOf(folder) {
  const { name, version, license, author } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
  return [`${name} ${version} (${license})${author ? `, by ${author.name ?? author}` : ''}`, ...texts].join('\n\n');
}

/** The licences of the packages that these files come from. */
export async function licencesOf(files, root) {
  const folders = new Set(files.flatMap((file) => PACKAGE.exec(file)?.[0] ?? []));
  const licences = await Promise.all([...folders].sort().map((folder) => licenceOf(join(root, folder))));
  return licences.join(`\n${'-'.repeat(80)}\n\n`);
}
