import { UsageError } from '@gauntlet/core';
import type { SecretField } from '../definition.js';
import type { Form } from '../fields.js';
import { type Entry, isWithin, slotOf } from './entry.js';
import { CODECS, type Item, itemsOf, type Stored } from './items.js';

export const removalOf = (field: SecretField, id: string): string => `remove-${field}-${id}`;

export const changeOf = (field: SecretField, id: string): string => `change-${field}-${id}`;

/** What the form asks of items that are not among these. Only a form older than the last save has any. */
export function strayEdits(field: SecretField, form: Form, items: Item[]): { isChange: boolean; typed: string }[] {
  const known = new Set(items.flatMap(({ id }) => [removalOf(field, id), changeOf(field, id)]));
  return Object.entries(form)
    .filter(([key, typed]) => typed && !known.has(key))
    .filter(([key]) => key.startsWith(removalOf(field, '')) || key.startsWith(changeOf(field, '')))
    .map(([key, typed]) => ({ isChange: key.startsWith(changeOf(field, '')), typed }));
}

export interface Edited {
  /** Undefined if nothing is left. */
  text: string | undefined;
  /** The stored items that the form neither removed, changed nor gave again. */
  untouched: Item[];
}

/** What is typed adds to what is stored. An item goes only if it is removed, or given again by its name. */
export function edited(field: SecretField, form: Form, stored: Stored): Edited {
  const codec = CODECS[field];
  const typed = form[field] || undefined;
  const items = form[`remove-${field}`] ? [] : itemsOf(field, stored);
  const removed = items.filter(({ id }) => form[removalOf(field, id)]);
  const kept = items.filter((item) => !removed.some(({ path }) => isWithin(item, path)));
  if (kept.length === 0) return { text: typed, untouched: [] };
  if (kept.some(({ isUnreadable }) => isUnreadable))
    throw new UsageError('What is stored here can no longer be read. Remove it, and enter it again.');

  const changeFor = ({ id, isGroup }: Item): string | undefined => (isGroup ? undefined : form[changeOf(field, id)]);
  if (!typed && removed.length === 0 && !kept.some(changeFor)) return { text: stored.secrets[field], untouched: kept };
  const changed = kept.map((item): Entry => {
    const change = changeFor(item);
    return change ? { ...item, value: codec.valueFor(item, change) } : item;
  });
  const added = typed ? codec.read(typed, changed) : [];
  const [storedSlots, addedBySlot] = [new Set(kept.map(slotOf)), new Map(added.map((entry) => [slotOf(entry), entry]))];
  const entries = [
    ...changed.map((entry) => addedBySlot.get(slotOf(entry)) ?? entry),
    ...added.filter((entry) => !storedSlots.has(slotOf(entry))),
  ];
  return {
    text: codec.write(entries),
    untouched: kept.filter((item) => !changeFor(item) && !addedBySlot.has(slotOf(item))),
  };
}
