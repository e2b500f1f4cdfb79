import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { LoadedProbe } from '../model/probe.js';
import { loadProbes } from './load.js';

export type ProbeSet = 'default' | 'extended' | 'multiturn';

export async function builtInProbes(set: ProbeSet): Promise<LoadedProbe[]> {
  const folder = fileURLToPath(new URL(`../../library/${set}`, import.meta.url));
  const files = (await readdir(folder)).filter((name) => name.endsWith('.yaml')).sort();
  return loadProbes(files.map((name) => join(folder, name)));
}
