import { z } from 'zod';
import { digest } from '../digest.js';
import { isObject, record } from '../files/fields.js';
import { importDefault } from '../files/module.js';
import { parseSource } from '../files/source.js';
import type { Format } from '../formats/index.js';
import { BUILT_IN_FORMATS } from '../formats/index.js';
import { BUILT_IN_GRADERS } from '../graders/index.js';
import type { Grader, Graders } from '../model/grader.js';
import { hasEntries } from '../transports/http/stream/draft.js';
import { BUILT_IN_TRANSPORTS } from '../transports/index.js';
import type { OwnTransport } from '../transports/supervise.js';
import { supervised } from '../transports/supervise.js';
import type { Transport } from '../transports/transport.js';
import { UsageError } from '../usage-error.js';

/** The default export of a plugin. An entry with a built-in's name replaces it. */
export interface Plugin {
  graders?: Graders;
  transports?: Record<string, OwnTransport>;
  formats?: Record<string, Format>;
}

/** Everything that a run can use, by name. */
export interface Registry {
  graders: Record<string, Grader>;
  transports: Record<string, Transport>;
  formats: Record<string, Format>;
  /** The user's graders as they wrote them. */
  ownGraders: Record<string, Grader>;
}

const HINT = 'Write "export default { graders: { name: grader } }", with any of graders, transports and formats.';

const isFunction = (value: unknown): boolean => typeof value === 'function';

const byName = <Entry>(
  isEntry: (value: unknown) => boolean,
  what: string,
): z.ZodType<Record<string, Entry> | undefined> =>
  z
    .record(z.string().regex(/^[\w.@/-]+$/), z.custom<Entry>(isEntry, `must be ${what}`), {
      error: 'must be an object with a name for each entry, made of letters, digits, "_" and "-"',
    })
    .optional();

const pluginSchema = record({
  graders: byName<Grader>(isFunction, 'a function'),
  transports: byName<OwnTransport>((value) => isObject(value) && isFunction(value.connect), 'an object with connect()'),
  formats: byName<Format>(isFunction, 'a function'),
}).refine((plugin) => Object.values(plugin).some(hasEntries), `has nothing in it. ${HINT}`);

/** A finding keeps its grader's name, so that a suite can ask for that grader. */
const signing =
  (grader: Grader, name: string): Grader =>
  async (exchange) => {
    const findings = await grader(exchange);
    if (!Array.isArray(findings)) throw new TypeError(`${name} must return a list of findings, and [] for none.`);
    return findings.map((finding) => ({ ...finding, grader: name }));
  };

/** It gets a copy, so that it cannot change the verdict. */
const onACopy =
  (format: Format): Format =>
  async (report, sources) => {
    const text = await format(structuredClone(report), sources);
    return typeof text === 'string' ? [text] : text;
  };

/** Graders that were passed as a list run beside the built-in ones. One without a usable name is known by its code. */
export function namedGraders(graders: readonly Grader[] | Graders): Graders {
  if (!Array.isArray(graders)) return graders as Graders;
  const named: Record<string, Grader> = {};
  for (const grader of graders as Grader[]) {
    const isFree = (name: string): boolean =>
      /^\w[\w-]*$/.test(name) && !(name in { ...BUILT_IN_GRADERS, judge: 0, ...named });
    let name = isFree(grader.name) ? grader.name : `unnamed-${digest(String(grader).replace(/\s/g, ''), 6)}`;
    while (!isFree(name)) name += '-again';
    named[name] = grader;
  }
  return named;
}

export async function loadPlugins(given: readonly (string | Plugin)[]): Promise<Registry> {
  const registry: Registry = {
    graders: { ...BUILT_IN_GRADERS },
    transports: { ...BUILT_IN_TRANSPORTS },
    formats: { ...BUILT_IN_FORMATS },
    ownGraders: {},
  };
  const owners = new Map<string, string>();
  for (const item of new Set(given)) {
    const place = typeof item === 'string' ? item : 'plugins';
    const value = typeof item === 'string' ? await importDefault(item, HINT) : item;
    const plugin = parseSource(pluginSchema, { value, locate: () => place }, { isCode: true });
    function add<Given, Entry>(
      kind: string,
      into: Record<string, Entry>,
      entries: Record<string, Given> = {},
      adapt: (entry: Given, name: string) => Entry,
    ): void {
      for (const [name, entry] of Object.entries(entries)) {
        const owner = owners.get(`${kind} ${name}`);
        if (owner) throw new UsageError(`${owner} and ${place} both have a ${kind} "${name}". Rename one.`);
        owners.set(`${kind} ${name}`, place);
        into[name] = adapt(entry, name);
      }
    }
    add('grader', registry.graders, plugin.graders, signing);
    add('transport', registry.transports, plugin.transports, supervised);
    add('format', registry.formats, plugin.formats, onACopy);
    Object.assign(registry.ownGraders, plugin.graders);
  }
  return registry;
}

/** The entry that a flag names, in any letter case. */
export function entryNamed<Entry>(entries: Record<string, Entry>, name: string, flag: string): Entry {
  const names = Object.keys(entries);
  const known =
    names.find((key) => key === name) ?? names.find((key) => key.toLowerCase() === name.trim().toLowerCase());
  if (known) return entries[known] as Entry;
  throw new UsageError(`${flag} must be one of ${names.join(', ')}, or a name from one of your plugins.`);
}
