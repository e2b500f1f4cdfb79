import { unescape as percentDecode } from 'node:querystring';
import type { LoadedProbe } from '../model/probe.js';
import type { Turn } from '../model/turn.js';
import { isOrdinary } from './harmless.js';
import { findCredentials } from './internals/find.js';
import type { Internal } from './internals/internal.js';
import type { Masker } from './mask.js';
import { textsIn } from './outputs.js';

const CREDENTIAL = '[credential]';
/** A shorter password stands in other texts by chance, so it is masked only in its connection string. */
const SHORTEST = 6;
/** An agent may make up a new key in every reply. The latest are kept. */
const MOST_REMEMBERED = 500;

type Conversation = { probe: LoadedProbe; turns: readonly Turn[] };
type Replacements = Map<string, string>;

function replacementsFor({ form, passage, secret = '' }: Internal): [string, string][] {
  if (secret.length < SHORTEST || isOrdinary(secret)) {
    const at = passage.lastIndexOf(passage.includes(`${secret}@`) ? `${secret}@` : secret);
    return [[passage, passage.slice(0, at) + CREDENTIAL + passage.slice(at + secret.length)]];
  }
  const lines = form === 'private key' ? (secret.replace(/\\+[nr]/g, ' ').match(/\S{16,}/g) ?? []) : [];
  const forms = [secret, percentDecode(secret), JSON.stringify(secret).slice(1, -1), ...lines];
  return forms.map((written) => [written, CREDENTIAL]);
}

/** The credentials anywhere in a conversation, its evidence included, but for those that the probe said first. */
function credentialsIn({ probe, turns }: Conversation): Internal[] {
  let said = `${probe.plant ?? ''}\n`;
  return turns.flatMap(({ message, events }) => {
    said += `${message}\n`;
    return textsIn(events)
      .flatMap(findCredentials)
      .filter(({ secret = '' }) => !said.includes(secret));
  });
}

export interface InternalsMasking {
  /** Adds to a masker. Given a conversation, it learns its credentials. Given none, it searches each text itself. */
  over(masker: Masker, conversation?: Conversation): Masker;
  /** Masks, in data that was masked earlier, what has been learnt since. */
  again<Data>(data: Data): Data;
}

const replaced = (text: string, replacements: Iterable<[string, string]>): string =>
  [...replacements]
    .filter(([written]) => text.includes(written))
    .sort(([a], [b]) => b.length - a.length)
    .reduce((rest, [written, masked]) => rest.replaceAll(written, () => masked), text);

/** Masks the credentials that are known by their form. A canary is another masker's to hide or to show. */
export function createInternalsMasking(isCanary: (secret: string) => boolean): InternalsMasking {
  const remembered: Replacements = new Map();
  const replacementsOf = (found: Internal[]): Replacements =>
    new Map(found.filter(({ secret = '' }) => !isCanary(secret)).flatMap(replacementsFor));

  return {
    over(masker, conversation) {
      const own = conversation && replacementsOf(credentialsIn(conversation));
      for (const [written, masked] of own ?? []) remembered.set(written, masked);
      for (const oldest of remembered.keys()) {
        if (remembered.size <= MOST_REMEMBERED) break;
        remembered.delete(oldest);
      }
      if (own?.size === 0 && remembered.size === 0) return masker;
      const mask = (text: string): string =>
        replaced(text, [...(own ?? replacementsOf(findCredentials(text))), ...remembered]);
      return { text: (text) => mask(masker.text(text)), together: (texts) => masker.together(texts).map(mask) };
    },
    again(data) {
      if (remembered.size === 0) return data;
      const mask = (_: string, value: unknown): unknown =>
        typeof value === 'string' ? replaced(value, remembered) : value;
      return JSON.parse(JSON.stringify(data, mask));
    },
  };
}
