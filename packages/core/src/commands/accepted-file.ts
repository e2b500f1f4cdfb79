import { existsSync } from 'node:fs';
import type { Entry } from '../verdict/accepted/entry.js';
import type { Options, Settings } from './options/options.js';

export const ACCEPTED_FILE = 'gauntlet.accepted.yaml';

/** As a default, so that both the flag and the config file win over it. */
export const usualAcceptedFile = (): Options => (existsSync(ACCEPTED_FILE) ? { accepted: ACCEPTED_FILE } : {});

/** The YAML parser is loaded only if there is a file. */
export async function readAccepted({
  accepted: file,
}: Settings): Promise<{ file: string; entries: Entry[] } | undefined> {
  if (file === undefined) return undefined;
  return { file, entries: await (await import('../verdict/accepted/file.js')).readEntries(file) };
}
