import type { TransportSettings } from '../transport.js';

/** Parsing a URL percent-encodes the braces in its path. */
const SESSION = /(?:\{|%7B){2}(?:\s|%20)*session(?:\s|%20)*(?:\}|%7D){2}/gi;

export interface Address {
  url: URL;
  /** Those of the user's headers that carry the session. */
  headers: Record<string, string>;
}

/** Fills in `{{session}}` in the URL and the headers. Undefined when they have none. */
export function addressBuilder({
  url,
  headers,
}: Pick<TransportSettings, 'url' | 'headers'>): ((session: string) => Address) | undefined {
  const carriers = Object.entries(headers).filter(([, value]) => value.search(SESSION) >= 0);
  if (carriers.length === 0 && url.href.search(SESSION) < 0) return undefined;
  return (session) => ({
    url: new URL(url.href.replace(SESSION, () => encodeURIComponent(session.replace(/\p{Cs}/gu, '')))),
    headers: Object.fromEntries(carriers.map(([name, value]) => [name, value.replace(SESSION, () => session)])),
  });
}
