import { UsageError } from '@gauntlet/core';
import { messageOf, parseCanaries, resolveSettings, withoutCredentials } from '@gauntlet/core/hosting';
import { listProbes } from '@gauntlet/core/internal';
import { z } from 'zod';
import type { Agent, AgentDraft } from '../store/agents.js';
import { problemWithUrl } from './addresses.js';
import {
  type AgentSecrets,
  type AgentSettings,
  type Definition,
  optionsOf,
  pastedProbes,
  pastedUsers,
  SECRET_FIELDS,
  SETTING_FIELDS,
} from './definition.js';
import { nextRunAt } from './schedule.js';

/** Pasted YAML may be indented as a whole, so its first line keeps its indent. */
const trimmed = (text: string): string => (text.trim().includes('\n') ? text.trimEnd() : text.trim());

export const formSchema = z.record(z.string(), z.string().transform(trimmed).catch(''));

export type Form = z.output<typeof formSchema>;

export const MAX_NAME_CHARS = 200;

const filledFields = (form: Form, fields: readonly string[]): Form =>
  Object.fromEntries(fields.flatMap((field) => (form[field] ? [[field, form[field]]] : [])));

/** A blank field keeps what is stored. Credentials stay with their origin, or an edit could send them anywhere. */
function secretsOf(form: Form, stored: AgentSecrets): AgentSecrets {
  const kept = Object.fromEntries(Object.entries(stored).filter(([field]) => !form[`remove-${field}`]));
  const hasMoved = form.target && URL.parse(form.target)?.origin !== URL.parse(stored.target ?? '')?.origin;
  const stale = hasMoved && ['headers', 'body', 'users'].find((field) => kept[field] && !form[field]);
  if (stale)
    throw new UsageError(
      `The endpoint has moved to another origin. Enter the ${stale} again, or remove what is stored.`,
    );
  return { ...kept, ...filledFields(form, SECRET_FIELDS) };
}

function firstRunOf(settings: AgentSettings, now: number): number | null {
  try {
    Intl.DateTimeFormat('en', { timeZone: settings.timezone });
    const next = nextRunAt(settings, now);
    if (settings.cron && next === null) throw new Error('It would never run.');
    return next;
  } catch (error) {
    throw new UsageError(
      `The schedule needs a cron expression, such as "0 6 * * *", and a time zone, such as Europe/Paris. ${messageOf(error)}`,
    );
  }
}

/** The form has fields where the command has flags. */
const withFieldNames = (message: string): string =>
  message
    .replace('--repeat', '--number-of-trials')
    .replace(/--([a-z-]+)/g, (_, flag: string) => `the ${flag.replaceAll('-', ' ')}`)
    .replace(/^the/gm, 'The');

/** In a file these are filled in. Left as text, a canary could never be found, and its leak would pass. */
function refuseVariables({ target, headers, users, webhook, canaries = '', probes = '' }: AgentSecrets): void {
  const all = [parseCanaries(canaries, 'Canaries'), ...pastedProbes(probes).map((own) => own.canaries)];
  const texts = [
    target,
    headers,
    JSON.stringify(pastedUsers(users)),
    webhook,
    ...all.flatMap((some) => some?.never_output_substrings),
  ];
  if (texts.some((text) => /\$\{[A-Za-z_]\w*\}/.test(text ?? '')))
    throw new UsageError(`The dashboard does not fill in \${NAME} from its environment. Enter the value itself.`);
}

async function check(definition: Definition): Promise<void> {
  const { target, webhook } = definition.secrets;
  for (const [field, url] of [
    ['endpoint', target],
    ['webhook', webhook],
  ]) {
    const problem = url && problemWithUrl(url, { mayBeSocket: field === 'endpoint' });
    if (problem) throw new UsageError(`The ${field} ${problem}.`);
  }
  const options = optionsOf(definition);
  if (definition.secrets.canaries && Object.values(options.canaries ?? {}).every((value) => value === undefined))
    throw new UsageError('The canaries are empty. Add one, such as never_output_substrings, or leave the field blank.');
  refuseVariables(definition.secrets);
  await resolveSettings(options).catch((error) => {
    throw new UsageError(withFieldNames(messageOf(error)));
  });
  await listProbes({ probes: options.probes });
}

/** Rejects with a `UsageError` that says what to change. */
export async function draftOf(form: Form, stored: Agent | undefined, now: number): Promise<AgentDraft> {
  const { name = '' } = form;
  if (name === '' || name.length > MAX_NAME_CHARS || /\p{Cc}/u.test(name))
    throw new UsageError(`Give the agent a name of up to ${MAX_NAME_CHARS} characters.`);
  const settings: AgentSettings = filledFields(form, SETTING_FIELDS);
  const secrets = secretsOf(form, stored?.secrets ?? {});
  if (!secrets.target && (!stored || settings.cron)) throw new UsageError("Give the agent's endpoint.");
  await check({ settings, secrets });
  const label = secrets.target ? withoutCredentials(new URL(secrets.target)) : (stored?.label ?? '');
  return { name, label, settings, secrets, next_run_at: firstRunOf(settings, now) };
}
