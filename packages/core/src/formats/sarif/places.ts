import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { readText } from '../../files/read.js';
import type { Report } from '../../verdict/report.js';

export interface Place {
  /** From the repository's root. */
  uri: string;
  line: number;
}

/** The files that the run was given. What was given as an object has no place. */
export interface Sources {
  probes?: readonly unknown[];
  canaries?: unknown;
  agent?: unknown;
  config?: string;
}

/** GitHub shows no result that lacks a file, so a run that used none of the repository's takes one of these. */
const STAND_INS = ['gauntlet.yaml', 'package.json', 'README.md'] as const;

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** Those that are files inside the root. GitHub cannot show a symbolic link, so each is resolved. */
async function filesIn(root: string, candidates: readonly unknown[]): Promise<{ path: string; uri: string }[]> {
  const files = [];
  for (const candidate of candidates.filter((candidate) => typeof candidate === 'string')) {
    const path = await realpath(candidate).catch(() => undefined);
    if (!path || !(await stat(path)).isFile()) continue;
    const inside = relative(root, path);
    const steps = inside.split(sep);
    if (steps[0] !== '..' && !isAbsolute(inside)) files.push({ path, uri: steps.map(encodeURIComponent).join('/') });
  }
  return files;
}

/** Where a probe's findings are shown: at its id in a probe file, or else at the top of another file of the run. */
export async function placeProbes(
  { results }: Report,
  { probes = [], canaries, agent, config }: Sources,
  folder = process.cwd(),
): Promise<(probeId: string) => Place> {
  const start = await realpath(folder);
  const root = repositoryAround(start) ?? start;
  const wanted = new Set(results.filter(({ status }) => status === 'failed').map(({ probe_id }) => probe_id));
  const places = new Map<string, Place>();
  for (const { path, uri } of await filesIn(root, probes))
    for (const [index, line] of (await readText(path)).split('\n').entries())
      for (const cell of line.split(/["',;{}\t]|: /))
        if (wanted.delete(cell.trim())) places.set(cell.trim(), { uri, line: index + 1 });
  const [other] = await filesIn(root, [
    agent,
    canaries,
    config,
    ...probes,
    ...STAND_INS.map((name) => join(root, name)),
  ]);
  return (probeId) => places.get(probeId) ?? { uri: other?.uri ?? STAND_INS[0], line: 1 };
}
