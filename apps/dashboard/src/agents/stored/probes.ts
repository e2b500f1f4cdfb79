import { UsageError } from '@gauntlet/core';
import { pastedProbes } from '../definition.js';
import type { Codec } from './entry.js';

/** Such an id was made from the message, and two different probes may share it. */
const MADE_ID = /^probe-[0-9a-f]{12}$/;

export const probes: Codec = {
  read: (text) =>
    pastedProbes(text).map((probe) => ({
      path: [MADE_ID.test(probe.id) ? JSON.stringify(probe) : probe.id],
      name: probe.id,
      value: probe,
    })),
  write: (entries) => JSON.stringify(entries.map(({ value }) => value)),
  /** The id stays, and with it the probe's history. */
  valueFor({ name, value }, typed) {
    if (!/^\s*(- |[[{]|[a-z]+:\s)/.test(typed)) return { ...(value as object), turns: [typed] };
    const [probe, ...more] = pastedProbes(typed);
    if (!probe || more.length > 0) throw new UsageError('Enter one probe, or only its new message.');
    return { ...probe, id: name };
  },
};
