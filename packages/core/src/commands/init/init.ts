import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clip } from '../../clip.js';
import { isObject } from '../../files/fields.js';
import { ensureWritable } from '../../files/write.js';
import { mayHoldSecret, variableHolding } from '../../secrets/addresses.js';
import { createMasker } from '../../secrets/mask.js';
import { UsageError } from '../../usage-error.js';
import { findSubject } from '../connect.js';
import { FLAG_GROUPS } from '../options/flags.js';
import type { Options } from '../options/options.js';
import { resolveSettings } from '../options/settings.js';
import { loadPlugins } from '../plugins.js';
import { configText } from './config-text.js';
import { findFields, type GuessedFields } from './find-fields.js';

export interface Initialised {
  file: string;
  /** The agent's answer to a greeting. */
  greeting: string;
  /** What the user has to do or check before a run. */
  notices: string[];
}

/** Replaces each credential with a variable: the one that holds it now, or a new one, which `unset` collects. */
function withVariables(value: unknown, credentials: readonly string[], unset: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withVariables(item, credentials, unset));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withVariables(item, credentials, unset)]),
    );
  if (typeof value !== 'string') return value;
  const forms = credentials
    .flatMap((credential) => [credential, encodeURIComponent(credential)])
    .sort((a, b) => b.length - a.length);
  return forms.reduce(
    (text, form) => {
      if (!text.includes(form)) return text;
      const name =
        variableHolding(form) ?? unset.get(form) ?? `AGENT_TOKEN${unset.size > 0 ? `_${unset.size + 1}` : ''}`;
      if (!variableHolding(form)) unset.set(form, name);
      return text.replaceAll(form, () => `\${${name}}`);
    },
    value.replaceAll('${', () => '$${'),
  );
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

  const givenKeys = FLAG_GROUPS.target.flags.map(({ key }) => key).filter((key) => options[key] !== undefined);
  const given: Record<string, unknown> = Object.fromEntries(givenKeys.map((key) => [key, settings[key]]));
  const subject = await findSubject(settings, await loadPlugins(settings.plugins));
  const { credentials } = subject;
  const { fields, outcome, reached, readsMessage } = await findFields(
    subject,
    settings,
    given as GuessedFields,
  ).finally(subject.close);
  const mask = createMasker({ canaries: {}, credentials });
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

  const unset = new Map<string, string>();
  const hidden = settings.authCommand && mayHoldSecret(settings.authCommand) ? [settings.authCommand] : [];
  const values = {
    target: settings.target,
    plugins:
      options.plugins &&
      settings.plugins.flatMap((plugin) => (typeof plugin === 'string' ? relative(dirname(file), plugin) : [])),
    ...fields,
    traceField: fields.traceField === 'trace' ? undefined : fields.traceField,
  };
  const written = withVariables(values, [...credentials, ...hidden], unset) as GuessedFields;
  await writeFile(
    file,
    configText(written, reached?.evidence.tools?.map(({ name }) => name) ?? [], schemaPathFrom(dirname(resolve(file)))),
    { flag: 'wx' },
  );
  return {
    file,
    greeting: said,
    notices: [
      ...[...unset.values()].map(
        (name) => `No credential was written. Set ${name} to the value that ${file} leaves out.`,
      ),
      ...(readsMessage ? [] : ['The agent gave the same answer wherever the message was put. Check request-field.']),
    ],
  };
}
