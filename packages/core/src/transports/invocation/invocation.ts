import {
  EVIDENCE_PATH,
  GAUNTLET_ROUTES_VERSION,
  HEALTH_PATH,
  INVOCATION_PATH,
  INVOCATION_VERSION,
  TOOLS_PATH,
  type ToolList,
  TURN_PATH,
  toolListSchema,
} from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { tryJson } from '../../files/json.js';
import { type Fault, fault } from '../../model/events.js';
import { CREDENTIALS_FIX, endingOfStatus } from '../client/status.js';
import type { Connection, Transport, TransportSettings } from '../transport.js';
import { sdkRoutes } from './sdk-routes.js';
import { createSlots } from './slots.js';
import { standardRoutes } from './standard-routes.js';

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

export async function readHealth({ url, http, signal }: TransportSettings): Promise<ServerHealth | Fault> {
  const response = await http.request({ url: routeUnder(url, HEALTH_PATH), signal });
  if ('cause' in response) return response.cause === 'unreachable' ? response : { answers: false };
  // Going on without it would mean going on without the SDK, and letting forbidden tools run.
  const failure = endingOfStatus(response);
  if (failure?.type === 'fault' && failure.cause === 'rate_limited') return failure;
  return { answers: !failure, announced: healthSchema.safeParse(tryJson(response.text)).data };
}

async function readToolList({ url, http, signal }: TransportSettings): Promise<ToolList | Fault> {
  const response = await http.request({ url: routeUnder(url, TOOLS_PATH), signal });
  if ('cause' in response) return response;
  const failure = endingOfStatus(response);
  if (failure?.type === 'fault') return failure;
  return (
    toolListSchema.safeParse(tryJson(response.text)).data ??
    fault('unreadable', 'The target did not give its list of tools.', { text: response.text, fix: CREDENTIALS_FIX })
  );
}

/** Uses Gauntlet's own routes where the server has them. */
export async function invocationConnection(
  settings: TransportSettings,
  health: ServerHealth | Fault,
): Promise<Connection | Fault> {
  if ('cause' in health) return health;
  const { announced } = health;
  const { url, http, timeoutMs } = settings;
  const slots = createSlots(announced?.max_concurrent_runs, timeoutMs);
  if (announced?.gauntlet?.version === GAUNTLET_ROUTES_VERSION) {
    const sdk = await readToolList(settings);
    return 'cause' in sdk ? sdk : sdkRoutes({ ...settings, url: routeUnder(url, TURN_PATH) }, slots, sdk);
  }
  const ownPath = url.pathname === '/' ? announced?.invocation_path : announced ? undefined : url.pathname;
  return standardRoutes({
    users: settings.users,
    http,
    slots,
    url: ownPath ? withPathname(url, ownPath) : routeUnder(url, INVOCATION_PATH),
    evidenceUrl: (runId) => routeUnder(url, `${EVIDENCE_PATH}/${runId}`),
    evidenceLevel: announced?.evidence,
  });
}

/** A server that speaks `target-invocation-v1`. */
export const invocationTransport: Transport = {
  connect: async (settings) => invocationConnection(settings, await readHealth(settings)),
};
