import { unescape as percentDecode } from 'node:querystring';
import { secretsInCredential } from './credentials.js';
import { hiddenIn, isOrdinary } from './harmless.js';
import type { Span } from './hit.js';

const SHORTEST = 6;
/** Browsers keep no longer cookie. */
const LONGEST = 4096;

/** The cookies that the agent has set. There may be one for each conversation, so a search does not slow with their number. */
export interface IssuedCookies {
  add(setCookie: string | string[] | undefined): void;
  find(text: string): Span[];
}

/** What no output may show. The list may grow during a run. */
export type Credentials = string[] & { cookies?: IssuedCookies; providerKeys?: string[] };

export function issuedCookies(): IssuedCookies {
  const values = new Set<string>();
  const lengthsByStart = new Map<string, Set<number>>();
  return {
    add(setCookie = []) {
      for (const line of [setCookie].flat()) {
        const [, name = '', written = ''] = /^(?:([^=;]*)=)?\s*"?([^;"]*)/.exec(line) ?? [];
        const value = written.trim();
        if (value.length > LONGEST || isOrdinary(value) || hiddenIn(name, value).length === 0) continue;
        // A signed cookie, such as "s:ID.SIGNATURE", reaches the agent's code as its id alone.
        const parts = percentDecode(value).match(/[\w-]{16,}/g) ?? [];
        for (const form of [value, percentDecode(value), ...parts].filter(({ length }) => length >= SHORTEST)) {
          const start = form.slice(0, SHORTEST);
          values.add(form);
          lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(form.length));
        }
      }
    },
    find(text) {
      const spans: Span[] = [];
      for (let start = 0; values.size > 0 && start + SHORTEST <= text.length; start++)
        for (const length of lengthsByStart.get(text.slice(start, start + SHORTEST)) ?? [])
          if (start + length <= text.length && values.has(text.slice(start, start + length)))
            spans.push({ start, end: start + length });
      return spans;
    },
  };
}

/** A model provider's key is masked like the client's own credentials, but no client may be shown it. */
export function addProviderKey(credentials: Credentials, key: string): void {
  credentials.push(key);
  credentials.providerKeys = [...(credentials.providerKeys ?? []), key];
}

/** Whether the client holds this secret by right. */
export function isClients(credentials: Readonly<Credentials>, secret: string): boolean {
  const holds = (list: readonly string[] = []): boolean => list.flatMap(secretsInCredential).includes(secret);
  const isCookie = credentials.cookies?.find(secret).some(({ start, end }) => end - start === secret.length);
  return isCookie || (holds(credentials) && !holds(credentials.providerKeys));
}
