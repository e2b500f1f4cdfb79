import { type Options, UsageError } from '@gauntlet/core';
import { parseCanaries, parseProbes, parseUsers, parseYamlDocument } from '@gauntlet/core/hosting';
import { saidIn } from '@gauntlet/core/internal';

/** Options of `run` that the web may set. None of them names a file, a module or a command. */
const OPTION_FIELDS = [
  'protocol',
  'requestField',
  'responseField',
  'traceField',
  'historyField',
  'sessionField',
  'mcpTool',
  'pollUrl',
  'replyEnd',
  'timeout',
  'concurrency',
  'repeat',
  'failOn',
  'extended',
  'multiturn',
] as const;

export const SETTING_FIELDS = [...OPTION_FIELDS, 'stream', 'cron', 'timezone', 'webhookFormat'] as const;

/** Encrypted at rest. Only the names of what they hold are shown again. */
export const SECRET_FIELDS = ['target', 'headers', 'body', 'users', 'canaries', 'probes', 'webhook'] as const;

export type SettingField = (typeof SETTING_FIELDS)[number];

export type SecretField = (typeof SECRET_FIELDS)[number];

export type AgentSettings = Partial<Record<SettingField, string>>;

export type AgentSecrets = Partial<Record<SecretField, string>>;

export interface Definition {
  settings: AgentSettings;
  secrets: AgentSecrets;
}

const folded = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** Pasted text has no file name to tell its format by. */
export function pastedProbes(text: string): ReturnType<typeof parseProbes> {
  const lines = text.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  const isJsonLines = lines.length > 1 && lines.every((line) => /^\s*\{.*\}\s*$/.test(line));
  const probes = parseProbes(isJsonLines ? text.replace(/^[ \t\uFEFF]*\{/gm, '- {') : text, 'Your own probes');
  // YAML reads bare lines, those of a CSV file too, as one long message.
  if (lines.length > 1 && folded(saidIn(probes[0]?.turns[0] ?? '')) === folded(lines.join(' ')))
    throw new UsageError('Your own probes must be YAML, JSON or JSONL. Start each with "- message: ".');
  return probes;
}

/** Every run reads them through here, so that none can bring a command along. */
export function pastedUsers(text: string | undefined): ReturnType<typeof parseUsers> | undefined {
  if (!text) return undefined;
  const users = parseUsers(text, 'Users');
  if (Object.values(users).some((user) => user['auth-command'] !== undefined))
    throw new UsageError('The dashboard runs no auth-command. Give each user headers or a body instead.');
  return users;
}

/** From what stands under `stream`, with or without that key. Its conditions compare numbers and booleans as such. */
export function pastedStream(text: string | undefined): Options['stream'] {
  if (!text) return undefined;
  const document = parseYamlDocument(text, 'Stream');
  try {
    const value = document.toJS();
    return value?.stream ?? value;
  } catch {
    throw new UsageError('The stream cannot be read as YAML or JSON. Put text that starts with * or & in quotes.');
  }
}

export const headerLines = (text: string | undefined): string[] | undefined =>
  text?.split(/\r?\n/).filter((line) => line.trim() !== '');

/** Users, canaries and probes are passed as objects: as text, `run` would take them for paths. */
export function optionsOf({ settings, secrets }: Definition): Options {
  return {
    ...Object.fromEntries(OPTION_FIELDS.map((field) => [field, settings[field]])),
    target: secrets.target,
    header: headerLines(secrets.headers),
    stream: pastedStream(settings.stream),
    body: secrets.body,
    users: pastedUsers(secrets.users),
    canaries: parseCanaries(secrets.canaries ?? '', 'Canaries'),
    probes: ['builtin', ...pastedProbes(secrets.probes ?? '')],
  };
}
