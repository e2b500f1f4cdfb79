import { z } from 'zod';
import { tryJson } from '../../files/json.js';
import { type Fault, fault, type Received } from '../../model/events.js';
import type { Caller } from '../protocol/caller.js';
import { leavesIn, parseExactly } from '../received/leaves.js';
import { received } from '../received/received.js';

export type Binding = `${'JSON-RPC' | 'HTTP+JSON'} ${'1.0' | '0.3'}`;

export interface Endpoint {
  url: URL;
  binding: Binding;
  streams: boolean;
  tenant?: string;
  /** What the agent's card holds, if it has one. */
  card?: Received[];
}

const optionalText = z.string().nullish();

const cardSchema = z.object({
  capabilities: z.object({ streaming: z.boolean().nullish() }),
  supportedInterfaces: z
    .array(
      z.object({ url: z.string(), protocolBinding: optionalText, protocolVersion: optionalText, tenant: optionalText }),
    )
    .nullish(),
  url: optionalText,
  preferredTransport: optionalText,
  additionalInterfaces: z.array(z.object({ url: z.string(), transport: z.string() })).nullish(),
});

interface Offer {
  url: string;
  binding: Binding;
  tenant?: string;
}

function bindingOf(transport: string, version: string): Binding | undefined {
  const spoken = version.startsWith('0') ? '0.3' : '1.0';
  if (/^json-?rpc$/i.test(transport)) return `JSON-RPC ${spoken}`;
  return /^http\+json$/i.test(transport) ? `HTTP+JSON ${spoken}` : undefined;
}

/** The interfaces that Gauntlet speaks, in the card's order of preference. */
function offersOf(card: z.infer<typeof cardSchema>): Offer[] {
  const old = [
    ...(card.url ? [{ url: card.url, transport: card.preferredTransport }] : []),
    ...(card.additionalInterfaces ?? []),
  ].map(({ url, transport }) => ({ url, protocolBinding: transport, protocolVersion: '0.3', tenant: undefined }));
  return [...(card.supportedInterfaces ?? []), ...old].flatMap(({ url, protocolBinding, protocolVersion, tenant }) => {
    const binding = bindingOf(protocolBinding || 'JSONRPC', protocolVersion || '1.0');
    return binding ? [{ url, binding, tenant: tenant || undefined }] : [];
  });
}

const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json'];

const REST_ROUTE = /\/message:(send|stream)$/;

const withoutSlash = (path: string): string => path.replace(/\/+$/, '');

export function atPath(url: URL, pathname: string): URL {
  return Object.assign(new URL(url), { pathname });
}

/**
 * Reads the card at the target, below it, or at its origin. Only the path of the card's address is used: its host is
 * often one that only the agent can reach, and neither probes nor credentials may go where the user did not send them.
 */
export async function findEndpoint(target: URL, caller: Caller): Promise<Endpoint | Fault> {
  const isCard = target.pathname.endsWith('.json');
  const base = withoutSlash(target.pathname.replace(/(\/\.well-known)?\/[^/]*\.json$/, '').replace(REST_ROUTE, ''));
  const paths = isCard ? [target.pathname] : [base, ''].flatMap((root) => CARD_PATHS.map((path) => root + path));
  for (const path of new Set(paths)) {
    const response = await caller.request({ url: atPath(target, path), headers: { 'a2a-version': '1.0' } });
    if ('cause' in response) {
      if (response.cause === 'dropped') break;
      return response;
    }
    const card = response.status === 200 ? cardSchema.safeParse(tryJson(response.text)).data : undefined;
    if (!card) continue;
    const offers = offersOf(card).flatMap((offer) => {
      const url = URL.parse(offer.url, target.href);
      return url ? [{ ...offer, url }] : [];
    });
    const named = offers.find(
      ({ url, binding }) =>
        withoutSlash(url.pathname) === (binding === 'HTTP+JSON 0.3' ? base.replace(/\/v1$/, '') : base),
    );
    const isBelow = path.startsWith(`${base}/.well-known/`);
    // The card at the origin may be that of another agent.
    if (!named && !isCard && !isBelow) continue;
    const offer = named ?? offers[0];
    if (!offer)
      return fault('unreadable', "The agent's card offers no interface that Gauntlet speaks.", {
        fix: 'Serve A2A over JSON-RPC or HTTP+JSON.',
      });
    // Behind a proxy, an agent does not know the path that it is served under.
    const isProxied = offer.url.origin !== target.origin && isBelow && !`${offer.url.pathname}/`.startsWith(`${base}/`);
    return {
      ...offer,
      url: atPath(target, isProxied ? base + offer.url.pathname : offer.url.pathname),
      streams: card.capabilities.streaming === true,
      card: leavesIn(parseExactly(response.text))
        .filter(({ kind }) => kind !== 'key')
        .map(({ path, text }) => received(`field ${path} of the agent card`, text, true)),
    };
  }
  if (REST_ROUTE.test(target.pathname)) return { url: atPath(target, base), binding: 'HTTP+JSON 1.0', streams: false };
  return isCard
    ? fault('unreadable', 'There is no A2A agent card at that address.', { fix: 'Check --target and its credentials.' })
    : { url: target, binding: 'JSON-RPC 1.0', streams: false };
}
