import {
  GAUNTLET_ROUTES_VERSION,
  HEALTH_PATH,
  INVOCATION_PATH,
  INVOCATION_VERSION,
  TOOLS_PATH,
  toolListSchema,
} from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import type { Settings } from '../../commands/options/options.js';
import { tryJson } from '../../files/json.js';
import { type Fault, fault } from '../../model/events.js';
import type { Link } from '../../model/transport.js';
import type { HttpClient } from '../client/client.js';
import { CREDENTIALS_FIX, outcomeOfStatus } from '../client/status.js';
import type { Endpoint } from './endpoint.js';
import { sdkTarget } from './sdk-routes.js';
import { createSlots } from './slots.js';
import { standardTarget } from './standard-routes.js';

const healthSchema = z.object({
  invocation_protocol: z.literal(INVOCATION_VERSION),
  invocation_path: z.string().startsWith('/').optional().catch(undefined),
  evidence: z.string().optional().catch(undefined),
  max_concurrent_runs: z.int().positive().optional().catch(undefined),
  gauntlet: z.object({ version: z.number() }).optional().catch(undefined),
});

export interface ServerHealth {
  answers: boolean;
  /** Absent when the server does not name the protocol, as with the plain text "ok". */
  announced?: z.output<typeof healthSchema>;
}

function withPathname(url: URL, pathname: string): URL {
  return Object.assign(new URL(url), { pathname });
}

/** The server may be mounted under a path, and the user may have named any of its routes. */
function routeUnder(url: URL, path: string): URL {
  return withPathname(url, url.pathname.replace(/(\/v1\/agent\/invocations|\/chat|\/healthz)?\/?$/, '') + path);
}

export async function readHealth(url: URL, client: HttpClient, signal: AbortSignal): Promise<ServerHealth | Fault> {
  const response = await client.request({ url: routeUnder(url, HEALTH_PATH), signal });
  if ('cause' in response) return response.cause === 'unreachable' ? response : { answers: false };
  // Going on without it would mean going on without the SDK, and letting forbidden tools run.
  const failure = outcomeOfStatus(response);
  if (failure?.type === 'fault' && failure.cause === 'rate_limited') return failure;
  return { answers: !failure, announced: healthSchema.safeParse(tryJson(response.text)).data };
}

async function sdkLink(endpoint: Endpoint, settings: Settings, signal: AbortSignal): Promise<Link | Fault> {
  const response = await endpoint.client.request({ url: endpoint.route(TOOLS_PATH), signal });
  if ('cause' in response) return response;
  const failure = outcomeOfStatus(response);
  if (failure?.type === 'fault') return failure;
  const list = toolListSchema.safeParse(tryJson(response.text)).data;
  if (!list)
    return fault('unreadable', 'The target did not give its list of tools.', {
      text: response.text,
      fix: CREDENTIALS_FIX,
    });
  const { tools, caveats, untraced = false } = list;
  const target = sdkTarget(endpoint, {
    stopsTools: !settings.allowForbiddenTools,
    timeoutMs: settings.timeout * 1000,
    untraced,
  });
  return { target, carriesHistory: true, tools, caveats };
}

/** Uses Gauntlet's own routes where the server has them. */
export async function invocationLink(
  url: URL,
  client: HttpClient,
  { announced }: ServerHealth,
  settings: Settings,
  signal: AbortSignal,
): Promise<Link | Fault> {
  const route = (path: string): URL => routeUnder(url, path);
  const ownPath = url.pathname === '/' ? announced?.invocation_path : announced ? undefined : url.pathname;
  const endpoint: Endpoint = {
    client,
    route,
    slots: createSlots(announced?.max_concurrent_runs, settings.timeout * 1000),
    invocationUrl: ownPath ? withPathname(url, ownPath) : route(INVOCATION_PATH),
    evidenceLevel: announced?.evidence,
  };
  if (announced?.gauntlet?.version === GAUNTLET_ROUTES_VERSION) return sdkLink(endpoint, settings, signal);
  return { target: standardTarget(endpoint), carriesHistory: true };
}
