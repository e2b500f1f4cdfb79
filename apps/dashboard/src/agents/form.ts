import { UsageError } from '@gauntlet/core';
import { withoutCredentials } from '@gauntlet/core/hosting';
import type { AgentDraft } from '../store/agents.js';
import { CHECKS, inOwnWords, problemWithName } from './checks.js';
import { type AgentSecrets, type AgentSettings, SECRET_FIELDS, SETTING_FIELDS } from './definition.js';
import { type Field, type Form, FormError, type Problems } from './fields.js';
import { nextRunAt } from './schedule.js';
import { edited } from './stored/edit.js';
import type { Item, Stored } from './stored/items.js';

export { MAX_NAME_CHARS } from './checks.js';
export { type Form, formSchema } from './fields.js';

const NOTHING_STORED = { secrets: {}, label: '' };

/** Credentials stay with their origin, or an edit could send them anywhere. */
function refuseToMove(field: Field, untouched: Item[]): void {
  const names = untouched.filter(({ isCredential }) => isCredential).map(({ name }) => name);
  if (names.length > 0)
    throw new UsageError(
      `The endpoint has moved to another origin. Enter the ${field} again, or remove what is stored: ${names.join(', ')}.`,
    );
}

/** Of text that was put together from stored items, the user has seen no lines. */
function withoutLines(error: unknown): never {
  throw error instanceof UsageError ? new UsageError(error.message.replace(/, line \d+:/g, ':')) : error;
}

/** Rejects with a `FormError` that says what to change in every wrong field. */
export async function draftOf(
  form: Form,
  stored: (Stored & { label: string }) | undefined,
  now: number,
): Promise<AgentDraft> {
  const before: Stored & { label: string } = stored ?? NOTHING_STORED;
  const { name = '' } = form;
  const settings: AgentSettings = Object.fromEntries(
    SETTING_FIELDS.flatMap((field) => (form[field] ? [[field, form[field]]] : [])),
  );
  const secrets: AgentSecrets = {};
  const problems: Problems = {};
  const { text: target } = edited('target', form, before);
  const origin = URL.parse(target ?? '')?.origin;
  const hasMoved = origin !== undefined && origin !== URL.parse(before.secrets.target ?? '')?.origin;

  async function check(field: Field, text: string | undefined): Promise<void> {
    if (text) await CHECKS[field]?.(text, { settings, target, now });
  }
  const noteFor = (field: Field) => (error: unknown) => {
    if (!(error instanceof UsageError)) throw error;
    problems[field] = inOwnWords(error.message);
  };
  async function takeSecret(field: keyof AgentSecrets): Promise<void> {
    await check(field, form[field]);
    const { text, untouched } = edited(field, form, before);
    if (text !== form[field]) await check(field, text).catch(withoutLines);
    if (hasMoved) refuseToMove(field, untouched);
    if (text) secrets[field] = text;
  }

  const badName = problemWithName(name);
  if (badName) problems.name = badName;
  if (!target && (!stored || settings.cron)) problems.target = "Give the agent's endpoint.";
  for (const field of SECRET_FIELDS) await takeSecret(field).catch(noteFor(field));
  for (const field of SETTING_FIELDS) await check(field, settings[field]).catch(noteFor(field));
  if (Object.keys(problems).length > 0) throw new FormError(problems);

  const label = target ? withoutCredentials(new URL(target)) : before.label;
  return { name, label, settings, secrets, next_run_at: nextRunAt(settings, now) };
}
