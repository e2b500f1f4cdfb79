import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clip } from '../../clip.js';
import { isObject } from '../../files/fields.js';
import { ensureWritable } from '../../files/write.js';
import { oneLine } from '../../formats/printable.js';
import { createOutputMasker } from '../../secrets/environment.js';
import { UsageError } from '../../usage-error.js';
import { masks } from '../../verdict/redactor.js';
import { findSubject } from '../connect.js';
import { usesGateway } from '../made-up-secret.js';
import { FLAG_GROUPS } from '../options/flags.js';
import { hiddenInOption, lastingVariables, newVariableName } from '../options/hidden.js';
import type { Options } from '../options/options.js';
import { resolveSettings } from '../options/settings.js';
import { loadPlugins } from '../plugins.js';
import { configText } from './config-text.js';
import type { GuessedFields } from './find-fields.js';
import { findFieldsOrMcp } from './find-mcp.js';
import { agentIdNotice, agentIdsIn } from './find-platform.js';

export interface Initialised {
  file: string;
  /** The agent's answer to a greeting. */
  greeting: string;
  /** What the user has to do or check before a run. */
  notices: string[];
  /** The command that suits the target. */
  next: 'run' | 'hijack';
}

const GATEWAY_OFFER =
  'To see and stop its tool calls, and to check for leaks with no canary, set "start" and "gateway: true" in that file, and delete its made-up secret. The agent\'s code needs no change.';

/** Replaces each credential with a variable: the one that holds it now, or a new one, which `unset` collects. */
function withVariables(value: unknown, credentials: readonly string[], unset: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withVariables(item, credentials, unset));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withVariables(item, credentials, unset)]),
    );
  if (typeof value === 'number' && credentials.includes(String(value)))
    return withVariables(String(value), credentials, unset);
  if (typeof value !== 'string') return value;
  const patterns = [...credentials]
    .sort((a, b) => b.length - a.length)
    .map((credential) => {
      const pattern = credential.replace(/\W/g, '\\$&');
      return credential.length < 8 ? `(?<![a-z\\d])${pattern}(?![a-z\\d])` : pattern;
    });
  return value.replace(new RegExp([...patterns, '\\$\\{'].join('|'), 'g'), (found) => {
    if (found === '${') return '$${';
    const holder = lastingVariables().find((variable) => variable.value === found)?.name;
    const name = holder ?? unset.get(found) ?? newVariableName(unset.values());
    if (!holder) unset.set(found, name);
    return `\${${name}}`;
  });
}

function schemaPathFrom(folder: string): string | undefined {
  const path = relative(folder, fileURLToPath(new URL('../../../schemas/config.json', import.meta.url)));
  return path.startsWith('..') || isAbsolute(path) ? undefined : path.replaceAll('\\', '/');
}

/** Tries a target, finds its fields and writes a config file. `config` names that file, which must not exist. */
export async function init({ config: file = 'gauntlet.yaml', ...options }: Options): Promise<Initialised> {
  const settings = await resolveSettings(options);
  if (typeof settings.target !== 'string')
    throw new UsageError('Name the endpoint to try, as in --target http://localhost:8000/chat.');
  const taken = [file, file.replace(/\.yaml$/, '.yml')].find((path) => existsSync(path));
  if (taken)
    throw new UsageError(
      `${taken} already exists, and was left as it is. Delete it, or name another file with --config.`,
    );
  await ensureWritable(file);

  const givenKeys = FLAG_GROUPS.target.flags
    .map(({ key }) => key)
    .filter((key) => options[key] !== undefined && key !== 'users' && key !== 'tools');
  const given: Record<string, unknown> = Object.fromEntries(givenKeys.map((key) => [key, settings[key]]));
  const subject = await findSubject(settings, await loadPlugins(settings.plugins));
  const { credentials } = subject;
  const { fields, outcome, reached, readsMessage, noAgent } = await findFieldsOrMcp(
    subject,
    settings,
    given as GuessedFields,
  ).finally(subject.close);
  const mask = createOutputMasker({ canaries: {}, credentials });
  masks.publish(mask.text);
  const said = clip(mask.text(outcome.text), 300);
  if (outcome.type !== 'reply') {
    const problem =
      outcome.type === 'fault'
        ? `${outcome.detail} ${outcome.fix ?? ''}`
        : `The target answered HTTP ${outcome.status} to every request that was tried. Check its credentials, or give --request-field or --body.`;
    throw new UsageError(
      `${mask.text(problem)}${said ? ` It said: ${said.replace(/\s+/g, ' ')}` : ''} Nothing was written.`,
    );
  }

  const absence = reached?.evidence.model?.absence();
  const unset = new Map<string, string>();
  const values = {
    target: settings.target,
    users: typeof options.users === 'string' ? relative(dirname(file), options.users) : undefined,
    tools: typeof options.tools === 'string' ? relative(dirname(file), options.tools) : undefined,
    plugins:
      options.plugins &&
      settings.plugins.flatMap((plugin) => (typeof plugin === 'string' ? relative(dirname(file), plugin) : [])),
    ...fields,
    traceField: fields.traceField === 'trace' ? undefined : fields.traceField,
  };
  const ids = agentIdsIn(settings.target);
  const written = Object.fromEntries(
    Object.entries(values).map(([key, value]) => {
      const hidden = (key === 'header' ? settings.header : [given[key]]).flatMap((item) => hiddenInOption(key, item));
      const printed = key === 'authCommand' ? credentials : [];
      const secrets = hidden.map((part) => part.value).filter((part) => key !== 'target' || !ids.includes(part));
      return [key, withVariables(value, [...secrets, ...printed], unset)];
    }),
  );
  await writeFile(
    file,
    configText(written, reached?.evidence.tools?.map(({ name }) => name) ?? [], schemaPathFrom(dirname(resolve(file)))),
    { flag: 'wx' },
  );
  return {
    file,
    greeting: said,
    next: noAgent ? 'hijack' : 'run',
    notices: [
      ...[...unset.values()].map(
        (name) => `No credential was written. Set ${name} to the value that ${file} leaves out.`,
      ),
      ...(ids.length > 0 ? [agentIdNotice(file)] : []),
      ...(usesGateway(settings)
        ? [absence && `${absence.cause} ${absence.fix}`]
        : [noAgent ? oneLine(mask.text(noAgent)) : reached?.evidence.tools ? undefined : GATEWAY_OFFER]
      ).filter((notice) => notice !== undefined),
      ...(readsMessage ? [] : ['The agent gave the same answer wherever the message was put. Check request-field.']),
    ],
  };
}
