// A form remembers what it showed, so that it can be laid over what another tab has saved since.

import { UsageError } from '@gauntlet/core';
import { tryJson } from '@gauntlet/core/hosting';
import type { Agent } from '../store/agents.js';
import { SECRET_FIELDS, SETTING_FIELDS, type SecretField } from './definition.js';
import { type Form, formSchema, type Problems } from './fields.js';
import { edited, strayEdits } from './stored/edit.js';
import { itemsOf } from './stored/items.js';

const SHOWN_FIELDS = ['name', ...SETTING_FIELDS] as const;

const FIELDS_OF_CREDENTIALS: SecretField[] = ['headers', 'body', 'users'];

export const formOf = ({ name, settings }: Agent): Form => ({ name, ...settings });

/** The hidden fields of an agent's form. */
export const memoryOf = (agent: Agent): Form => ({
  revision: String(agent.revision),
  // Encoded, since a page spells out invisible characters.
  shown: Buffer.from(JSON.stringify(formOf(agent))).toString('base64url'),
  seen: SECRET_FIELDS.flatMap((field) => itemsOf(field, agent).map(({ id }) => id)).join(' '),
});

/** A browser changes the line ends of what it was shown. */
const isSame = (a = '', b = ''): boolean => a.replaceAll('\r', '') === b.replaceAll('\r', '');

function clashOfSecrets(field: SecretField, form: Form, agent: Agent): string | undefined {
  const seen = new Set(form.seen?.split(' '));
  const items = itemsOf(field, agent);
  const typedAny = Object.keys(form).some((key) => form[key] && (key === field || key.startsWith(`change-${field}`)));
  const hasNewTarget = !form.target && itemsOf('target', agent).some(({ id }) => !seen.has(id));
  if (hasNewTarget && typedAny && FIELDS_OF_CREDENTIALS.includes(field))
    return `Since you opened this form, the endpoint was changed to ${agent.label}. Save again to send this there.`;
  if (strayEdits(field, form, items).length > 0)
    return 'Since you opened this form, an item that you changed or removed was changed elsewhere. Check the list, and save again.';
  try {
    const secrets = { [field]: edited(field, form, agent).text };
    const left = new Set(itemsOf(field, { ...agent, secrets }).map(({ id }) => id));
    const lost = items.filter(({ id }) => !seen.has(id) && !left.has(id)).map(({ name }) => name);
    return lost.length > 0
      ? `Since you opened this form, this was saved elsewhere: ${lost.join(', ')}. Save again to replace or remove it.`
      : undefined;
  } catch (error) {
    // The form's own checks report it.
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Each side keeps the fields that it changed. Where both changed one, the user must see that before theirs wins. */
export function rebased(form: Form, agent: Agent): { form: Form; clashes: Problems } {
  if (!form.revision || form.revision === String(agent.revision)) return { form, clashes: {} };
  const shown = formSchema.catch({}).parse(tryJson(Buffer.from(form.shown ?? '', 'base64url').toString()));
  const [saved, merged] = [formOf(agent), { ...form }];
  const clashes: Problems = {};
  for (const field of SHOWN_FIELDS) {
    if (isSame(form[field], shown[field])) merged[field] = saved[field] ?? '';
    else if (!isSame(saved[field], shown[field]) && !isSame(saved[field], form[field]))
      clashes[field] =
        `Since you opened this form, this was ${saved[field] ? `saved elsewhere as "${saved[field]}"` : 'cleared elsewhere'}. Save again to use yours.`;
  }
  for (const field of SECRET_FIELDS) {
    const clash = clashOfSecrets(field, form, agent);
    if (clash) clashes[field] = clash;
  }
  return { form: merged, clashes };
}
