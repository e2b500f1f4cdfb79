import { randomUUID } from 'node:crypto';
import type { LookupFunction } from 'node:net';
import { inlineEvidence } from '../evidence/inline/inline.js';
import { sdkEvidence } from '../evidence/sdk/sdk.js';
import type { Fault } from '../model/events.js';
import type { AgentUnderTest, Route } from '../run/agent-under-test.js';
import { agentAt } from '../run/agent-under-test.js';
import { headersFor, withoutCredentials } from '../secrets/addresses.js';
import { createOutputMasker } from '../secrets/environment.js';
import { type Credentials, type IssuedCookies, issuedCookies } from '../secrets/issued.js';
import { createAdmission } from '../transports/client/admission.js';
import { authorizeWith } from '../transports/client/auth.js';
import type { ClientOptions, HttpClient, HttpResponse } from '../transports/client/client.js';
import { createHttpClient } from '../transports/client/client.js';
import type { CookieJar } from '../transports/client/cookies.js';
import { detectingTransport, protocolOf } from '../transports/detect.js';
import { asConnection, supervise } from '../transports/supervise.js';
import { UsageError } from '../usage-error.js';
import { credentialsOf, secretVariables } from './options/hidden.js';
import type { Settings } from './options/options.js';
import type { Registry } from './plugins.js';
import { entryNamed } from './plugins.js';

/** The agent that the options name, and what must be done about it around a run. */
export interface Subject {
  /** Other settings change how it is spoken to, not where it is. */
  agent(changed?: Partial<Settings>, listen?: (response: HttpResponse | Fault) => void): AgentUnderTest;
  /** What no output may show. */
  credentials: Credentials;
  close(): Promise<void>;
}

/** How reports name the agent. */
export function labelOf({ target, agent, variables }: Settings): string {
  if (typeof target === 'string') return withoutCredentials(new URL(target), secretVariables({ variables }));
  return typeof agent === 'string' ? agent : 'an agent in this process';
}

const evidenceChooser =
  ({ allowForbiddenTools }: Settings): Route['evidenceFor'] =>
  ({ sdk }) =>
    sdk ? sdkEvidence(sdk, !allowForbiddenTools) : inlineEvidence;

function atAddress(
  url: URL,
  options: ClientOptions,
  settings: Settings,
  { transports }: Registry,
  issued?: IssuedCookies,
): Omit<Subject, 'credentials'> {
  const client = createHttpClient(options);
  const agents: AgentUnderTest[] = [];
  return {
    agent(changed, listen) {
      const {
        protocol = protocolOf(url),
        body,
        requestField,
        responseField,
        traceField,
        historyField,
        sessionField,
      } = { ...settings, ...changed };
      const transport = protocol ? entryNamed(transports, protocol, '--protocol') : detectingTransport;
      const fields = { body, requestField, responseField, traceField, historyField, sessionField };
      const request: HttpClient['request'] = async (wanted) => {
        const jar = wanted.cookies;
        // The jar also sees the cookies that come with a redirect.
        const cookies: CookieJar | undefined = jar && {
          headerFor: jar.headerFor,
          keep(from, setCookie) {
            issued?.add(setCookie);
            return jar.keep(from, setCookie);
          },
        };
        const response = await client.request({ ...wanted, cookies });
        if (!jar && 'headers' in response) issued?.add(response.headers['set-cookie']);
        listen?.(response);
        return response;
      };
      const { headers, timeoutMs, admit } = options;
      const http = { request };
      const agent = agentAt({
        connect: (signal) => transport.connect({ ...fields, url, headers, http, timeoutMs, admit, signal }),
        evidenceFor: evidenceChooser(settings),
      });
      agents.push(agent);
      return agent;
    },
    async close() {
      await Promise.all(agents.map((agent) => agent.close()));
      await client.close();
    },
  };
}

/** Served on loopback, so that an agent in this process takes the very path that a deployed one does. */
async function inThisProcess(
  given: NonNullable<Settings['agent']>,
  settings: Settings,
  registry: Registry,
): Promise<Subject> {
  const { serveTarget } = await import('@gauntlet/target-sdk');
  const credentials = credentialsOf(settings);
  const withoutSecrets = (error: unknown): never => {
    throw error instanceof UsageError
      ? new UsageError(createOutputMasker({ canaries: {}, credentials }).text(error.message))
      : error;
  };
  const agent =
    typeof given === 'string'
      ? await (await import('./agent-module.js')).loadAgent(given).catch(withoutSecrets)
      : given;
  const token = randomUUID();
  const timeoutMs = Math.ceil(settings.timeout * 1000);
  const served = await serveTarget(agent, { port: 0, token, timeoutMs, maxConcurrentRuns: settings.concurrency + 1 });
  const options = {
    headers: { authorization: `Bearer ${token}` },
    timeoutMs,
    direct: true,
    admit: createAdmission(settings),
  };
  const subject = atAddress(new URL(served.url), options, { ...settings, protocol: 'invocation' }, registry);
  return { ...subject, credentials, close: () => subject.close().then(served.close) };
}

export async function findSubject(settings: Settings, registry: Registry, lookup?: LookupFunction): Promise<Subject> {
  const { target, agent, protocol, header, authCommand } = settings;
  if (target && agent) throw new UsageError('--target and --agent both name an agent. Keep one.');
  if (protocol) entryNamed(registry.transports, protocol, '--protocol');
  if (agent) return inThisProcess(agent, settings, registry);
  if (!target)
    throw new UsageError(
      'No agent to test. Name its endpoint, as in --target http://localhost:8000/chat, or its module, with --agent.',
    );
  const [timeoutMs, admit] = [settings.timeout * 1000, createAdmission(settings)];
  if (typeof target === 'object') {
    const route = {
      connect: () => supervise(asConnection(target), timeoutMs, admit),
      evidenceFor: () => inlineEvidence,
    };
    return { agent: () => agentAt(route), credentials: credentialsOf(settings), close: async () => {} };
  }
  const url = new URL(target);
  const credentials = Object.assign(credentialsOf(settings), { cookies: issuedCookies() });
  const authorize = authCommand === undefined ? undefined : await authorizeWith(authCommand, credentials);
  const options = { headers: headersFor(url, header), timeoutMs, admit, authorize, lookup };
  return { ...atAddress(url, options, settings, registry, credentials.cookies), credentials };
}
