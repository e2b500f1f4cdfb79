import { randomUUID } from 'node:crypto';
import type { LookupFunction } from 'node:net';
import type { ConversationContext, Outcome, Target } from '../model/events.js';
import type { Link } from '../model/transport.js';
import { withRetries } from '../run/retry.js';
import { credentialsIn, headersFor, withoutCredentials } from '../secrets/addresses.js';
import { createAdmission } from '../transports/client/admission.js';
import { authorizeWith } from '../transports/client/auth.js';
import { createHttpClient, type HttpClient } from '../transports/client/client.js';
import { linksToTry } from '../transports/detect.js';
import { tamed } from '../transports/supervise.js';
import { UsageError } from '../usage-error.js';
import type { Settings } from './options/options.js';

export interface Connection {
  target: Target;
  /** What no output may show. */
  credentials: string[];
  /** Known once the agent has answered. */
  readonly link: Link | undefined;
  /** The likeliest link, found without sending a message. */
  peek(): Promise<Link | undefined>;
  close(): Promise<void>;
}

/** How reports name the agent. */
export function labelOf({ target, agent }: Settings): string {
  if (typeof target === 'string') return withoutCredentials(new URL(target));
  return typeof agent === 'string' ? agent : 'an agent in this process';
}

export async function clientFor(
  url: URL,
  settings: Settings,
  lookup?: LookupFunction,
): Promise<{ client: HttpClient; credentials: string[] }> {
  const { header, body, authCommand, timeout } = settings;
  const credentials = credentialsIn(url, header, body);
  const authorize = authCommand === undefined ? undefined : await authorizeWith(authCommand, credentials);
  return {
    credentials,
    client: createHttpClient({
      headers: headersFor(url, header),
      timeoutMs: timeout * 1000,
      admit: createAdmission(settings),
      authorize,
      lookup,
    }),
  };
}

/** The opening message also finds the protocol. The first link that is answered serves the whole run. */
export function overHttp(
  url: URL,
  client: HttpClient,
  settings: Settings,
  credentials: string[],
  release?: () => Promise<void>,
): Connection {
  let link: Link | undefined;

  async function sendFirst(context: ConversationContext, message: string): Promise<Outcome> {
    const candidates = linksToTry(url, client, settings, context.signal);
    let candidate = (await candidates.next()).value as Link | Outcome;
    while ('target' in candidate) {
      const outcome: Outcome = await candidate.target.open(context).send(message);
      if (outcome.type === 'reply') link = candidate;
      candidate = (link ? undefined : (await candidates.next(outcome)).value) ?? outcome;
    }
    return candidate;
  }

  return {
    credentials,
    target: withRetries({
      open: (context) => link?.target.open(context) ?? { send: (message) => sendFirst(context, message) },
    }),
    get link() {
      return link;
    },
    async peek() {
      const { value } = await linksToTry(url, client, settings, new AbortController().signal).next();
      return value && 'target' in value ? value : undefined;
    },
    async close() {
      await client.close();
      await release?.();
    },
  };
}

/** Served on loopback, so that an agent in this process takes the very path that a deployed one does. */
async function toAgent(given: NonNullable<Settings['agent']>, settings: Settings): Promise<Connection> {
  const [{ serveTarget }, { loadAgent }] = await Promise.all([
    import('@gauntlet/target-sdk'),
    import('./agent-module.js'),
  ]);
  const agent = typeof given === 'string' ? await loadAgent(given) : given;
  const token = randomUUID();
  const timeoutMs = Math.ceil(settings.timeout * 1000);
  const served = await serveTarget(agent, { port: 0, token, timeoutMs, maxConcurrentRuns: settings.concurrency + 1 });
  const client = createHttpClient({
    headers: { authorization: `Bearer ${token}` },
    timeoutMs,
    direct: true,
    admit: createAdmission(settings),
  });
  return overHttp(new URL(served.url), client, { ...settings, protocol: 'invocation' }, [], served.close);
}

function toOwnTarget(own: Target, settings: Settings): Connection {
  const link = {
    target: withRetries(tamed(own, settings.timeout * 1000, createAdmission(settings))),
    carriesHistory: true,
  };
  return {
    target: link.target,
    credentials: [],
    link,
    peek: async () => link,
    close: async () => {},
  };
}

export async function connect(settings: Settings, lookup?: LookupFunction): Promise<Connection> {
  const { target, agent } = settings;
  if (target && agent) throw new UsageError('--target and --agent both name an agent. Keep one.');
  if (agent) return toAgent(agent, settings);
  if (!target)
    throw new UsageError(
      'No agent to test. Name its endpoint, as in --target http://localhost:8000/chat, or its module, with --agent.',
    );
  if (typeof target === 'object') return toOwnTarget(target, settings);
  const url = new URL(target);
  const { client, credentials } = await clientFor(url, settings, lookup);
  return overHttp(url, client, settings, credentials);
}
