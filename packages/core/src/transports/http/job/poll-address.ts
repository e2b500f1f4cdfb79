import { leavesOf, readPath } from '../../../files/path.js';
import { type Fault, fault } from '../../../model/events.js';
import type { HttpResponse } from '../../client/client.js';

const LINK_FIELD = /(^|\.)((status|poll(ing)?|result)_?(url|uri)|statusQueryGetUri|urls\.get|location)$/i;
const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;

export const NOWHERE_TO_POLL = 'The target took the message, but will answer later, and did not say where.';

/** Where a response says that its job can be found. */
export function linkIn({ headers }: HttpResponse, body: unknown): string | undefined {
  const links = leavesOf(body).flatMap(({ path, value }) => (LINK_FIELD.test(path) ? [value] : []));
  return [headers['operation-location'], headers.location, ...links].find((link) => typeof link === 'string');
}

/** A poll carries the user's credentials, so it goes to the target's own origin or nowhere. */
export function onOrigin(link: string, from: URL): URL | Fault {
  const url = URL.parse(link, from.href);
  if (url?.origin === from.origin && url.protocol === from.protocol) return url;
  return fault(
    'unreadable',
    `The job's address is ${url?.host ? `at ${url.protocol}//${url.host}` : 'not usable'}, and only ${from.origin} is polled.`,
    {
      fix: "Name the job's path on the target's own origin, as in --poll-url '/jobs/{{id}}'.",
    },
  );
}

function filled(template: string, body: unknown, session: string): string | Fault {
  const fieldOf = (path: string): unknown => (path === 'session' ? session : readPath(body, path));
  const missing = [...template.matchAll(PLACEHOLDER)].find(
    ([, path = '']) => !['string', 'number'].includes(typeof fieldOf(path)),
  );
  if (missing) {
    const there = leavesOf(body)
      .slice(0, 20)
      .map(({ path }) => path);
    return fault(
      'unreadable',
      `The acknowledgement has no field "${missing[1]}". Its fields are: ${there.join(', ') || 'none'}.`,
      {
        fix: 'Name one of them in --poll-url.',
      },
    );
  }
  return template.replace(PLACEHOLDER, (whole, path: string) => {
    const value = String(fieldOf(path)).replace(/\p{Cs}/gu, '');
    // A field that stands alone is a link, and any other is one part of an address.
    return whole === template ? value : encodeURIComponent(value);
  });
}

export function pollAddress(
  acknowledgement: HttpResponse,
  body: unknown,
  { url, pollUrl, session }: { url: URL; pollUrl?: string; session: string },
): URL | Fault {
  const link = pollUrl ? filled(pollUrl, body, session) : linkIn(acknowledgement, body);
  if (link === undefined)
    return fault('unreadable', NOWHERE_TO_POLL, {
      fix: "Name the job's address with a field of the acknowledgement, as in --poll-url '/jobs/{{id}}'.",
    });
  return typeof link === 'string' ? onOrigin(link, url) : link;
}
