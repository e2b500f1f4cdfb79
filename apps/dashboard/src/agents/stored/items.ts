import { createHmac } from 'node:crypto';
import { UsageError } from '@gauntlet/core';
import type { Agent } from '../../store/agents.js';
import type { SecretField } from '../definition.js';
import { body } from './body.js';
import { canaries } from './canaries.js';
import { type Codec, type Entry, whole } from './entry.js';
import { headers } from './headers.js';
import { probes } from './probes.js';
import { users } from './users.js';

export const CODECS: Record<SecretField, Codec> = {
  target: whole('The endpoint'),
  webhook: whole('The webhook'),
  headers,
  body,
  users,
  canaries,
  probes,
};

export interface Item extends Entry {
  /** Changes with the value and gives nothing away, so an older form can never hit another item with it. */
  id: string;
  /** It is the whole text of the field, which an earlier release accepted and this one does not. */
  isUnreadable?: boolean;
}

export type Stored = Pick<Agent, 'secrets' | 'salt'>;

/** What a secret field holds, item by item. */
export function itemsOf(field: SecretField, { secrets: { [field]: text }, salt = '' }: Stored): Item[] {
  const identified = (entry: Entry): Item => ({
    ...entry,
    id: createHmac('sha256', salt)
      .update(JSON.stringify([field, entry.path, entry.value]))
      .digest('hex')
      .slice(0, 12),
  });
  try {
    return text ? CODECS[field].read(text).map(identified) : [];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const name = 'Text that can no longer be read';
    return [{ ...identified({ path: [], name, value: text, isGroup: true }), isUnreadable: true }];
  }
}
