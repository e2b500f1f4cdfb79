// What a service needs beside `run` to keep, compare and show reports. Nothing here reads a file or the environment.

import { type SignedInUsers, usersSchema } from './commands/options/users.js';
import { isObject } from './files/fields.js';
import { itemsOf } from './files/rows.js';
import { parseSource } from './files/source.js';
import { parseYaml } from './files/yaml.js';
import type { Canaries } from './model/canaries.js';
import type { LoadedProbe } from './model/probe.js';
import { canariesSchema } from './probes/canaries/schema.js';
import { parseProbe } from './probes/load.js';
import { BUILT_IN_TRANSPORTS } from './transports/index.js';

export { hostedReplay, knowsProbe } from './commands/hosted-replay.js';
export { resolveSettings } from './commands/options/settings.js';
export { digest } from './digest.js';
export { tryJson } from './files/json.js';
export { parseYaml, parseYamlDocument } from './files/yaml.js';
export { type Cause, causesOf } from './formats/words/causes.js';
export { titleOf } from './formats/words/titles.js';
export { headline } from './formats/words/wording.js';
export { nestsTooDeep } from './limits.js';
export { findingKey } from './model/finding-key.js';
export { compareSeverity, SEVERITIES } from './model/kinds.js';
export { plural } from './plural.js';
export { type Suites, suitesOf, suiteText } from './search/suite/of-report.js';
export { credentialsIn, headersFor, withoutCredentials } from './secrets/addresses.js';
export { messageOf } from './usage-error.js';
export { compareWithBaseline } from './verdict/baseline.js';
export { buildReport } from './verdict/build.js';
export { mergeReports } from './verdict/merge.js';
export { couldFind, couldFindAll } from './verdict/retested.js';
export { failsGate, gatingFindings, isExcused, rankFailures, reasonsOf } from './verdict/verdict.js';

export const PROTOCOLS = Object.keys(BUILT_IN_TRANSPORTS);

/** From YAML or JSON text. `name` stands for it in errors. */
export function parseCanaries(text: string, name: string): Canaries {
  const { value, locate } = parseYaml(text, name);
  return parseSource(canariesSchema, { value: value ?? {}, locate });
}

/** From what stands under `users`, with or without that key. No variable is filled in. */
export function parseUsers(text: string, name: string): SignedInUsers {
  const source = parseYaml(text, name);
  const { value, locate } = source;
  const hasKey = isObject(value) && 'users' in value;
  return parseSource(
    usersSchema,
    hasKey ? { value: value.users, locate: (path) => locate(['users', ...path]) } : source,
  );
}

export const parseProbes = (text: string, name: string): LoadedProbe[] =>
  itemsOf(parseYaml(text, name), 'probes').map(parseProbe);
