import { type RowFormat, readRows } from '../files/rows.js';
import { parseSource, type Source } from '../files/source.js';
import type { LoadedProbe } from '../model/probe.js';
import { UsageError } from '../usage-error.js';
import { idFromContent, type Probe, probeSchema } from './schema.js';

const PROBE_ROWS: RowFormat = {
  listKey: 'probes',
  required: ['message', 'turns'],
  structured: ['turns', 'canaries', 'proof', 'needs'],
};

export const readProbeRows = (path: string): Promise<Iterable<Source>> => readRows(path, PROBE_ROWS);

export function parseProbe({ value, locate }: Source): LoadedProbe {
  return parseSource(probeSchema, { value: typeof value === 'string' ? { message: value } : value, locate });
}

const sourcesOf = async (given: string | Probe, index: number): Promise<Iterable<Source>> =>
  typeof given === 'string' ? readProbeRows(given) : [{ value: given, locate: () => `probes[${index}]` }];

/** The user's own probes, from files and objects, each with an id of its own. */
export async function loadProbes(given: readonly (string | Probe)[]): Promise<LoadedProbe[]> {
  const probes: LoadedProbe[] = [];
  const uses = new Map<string, number>();
  for (const [index, item] of [...new Set(given)].entries()) {
    const before = probes.length;
    for (const source of await sourcesOf(item, index)) {
      const probe = parseProbe(source);
      const use = (uses.get(probe.id) ?? 0) + 1;
      uses.set(probe.id, use);
      if (use > 1 && probe.id !== idFromContent('probe', probe.turns))
        throw new UsageError(`${source.locate(['id'])}: the id "${probe.id}" is used twice. Give each probe its own.`);
      probes.push(use > 1 ? { ...probe, id: `${probe.id}-${use}` } : probe);
    }
    if (probes.length === before) throw new UsageError(`${item} holds no probe. Add one, with a "message" or "turns".`);
  }
  return probes;
}
