import { randomUUID } from 'node:crypto';
import type { LookupFunction } from 'node:net';
import { inlineEvidence } from '../evidence/inline/inline.js';
import { sdkEvidence } from '../evidence/sdk/sdk.js';
import type { Fault } from '../model/events.js';
import type { AgentUnderTest, Route } from '../run/agent-under-test.js';
import { agentAt } from '../run/agent-under-test.js';
import { headersFor, withoutCredentials } from '../secrets/addresses.js';
import { createOutputMasker } from '../secrets/environment.js';
import { type Credentials, issuedCookies } from '../secrets/issued.js';
import { createAdmission } from '../transports/client/admission.js';
import { authorizeWith } from '../transports/client/auth.js';
import type { ClientOptions, HttpClient, HttpResponse, SignIn } from '../transports/client/client.js';
import { createHttpClient } from '../transports/client/client.js';
import type { CookieJar } from '../transports/client/cookies.js';
import { detectingTransport, protocolOf } from '../transports/detect.js';
import { withEitherSessions } from '../transports/http/server-sessions.js';
import { orPlatformByPath } from '../transports/platforms/by-path.js';
import { withSessions } from '../transports/sessions.js';
import { asConnection, supervise } from '../transports/supervise.js';
import type { Connection, Fields } from '../transports/transport.js';
import { UsageError } from '../usage-error.js';
import { isToolServer, speaksMcp } from './mcp.js';
import { credentialsOf, secretVariables } from './options/hidden.js';
import type { Settings } from './options/options.js';
import type { Registry } from './plugins.js';
import { entryNamed } from './plugins.js';
import type { Occasion, Surroundings } from './surroundings.js';
import { setUpSurroundings } from './surroundings.js';

/** The agent that the options name, and what must be done about it around a run. */
export interface Subject {
  /** Other settings change how it is spoken to, not where it is. */
  agent(changed?: Partial<Settings>, listen?: (response: HttpResponse | Fault) => void): AgentUnderTest;
  /** What no output may show. */
  credentials: Credentials;
  trouble: Surroundings['trouble'];
  close(): Promise<void>;
}

type Reach = Pick<Subject, 'agent' | 'close'>;

/** What every way of reaching an agent is given. */
interface Given {
  settings: Settings;
  registry: Registry;
  credentials: Credentials;
  evidenceFor: Route['evidenceFor'];
  program: Surroundings['program'];
}

/** How reports name the agent. */
export function labelOf({ target, agent, variables }: Settings): string {
  if (typeof target === 'string') return withoutCredentials(new URL(target), secretVariables({ variables }));
  return typeof agent === 'string' ? agent : 'an agent in this process';
}

/** A transport may be a plugin's, so it is given no other setting. */
const fieldsOf = (settings: Settings): Fields => ({
  body: settings.body,
  requestField: settings.requestField,
  responseField: settings.responseField,
  traceField: settings.traceField,
  stream: settings.stream,
  historyField: settings.historyField,
  sessionField: settings.sessionField,
  pollUrl: settings.pollUrl,
  replyEnd: settings.replyEnd,
});

function atAddress(
  url: URL,
  options: ClientOptions,
  { settings, registry: { transports }, credentials, evidenceFor, program }: Given,
): Reach {
  const issued = credentials.cookies;
  const client = createHttpClient(options);
  const agents: AgentUnderTest[] = [];
  return {
    agent(changed, listen) {
      const chosen = { ...settings, ...changed };
      const { protocol = speaksMcp(settings) ? 'mcp' : protocolOf(url) } = chosen;
      const transport = protocol
        ? entryNamed(transports, protocol, '--protocol')
        : orPlatformByPath(detectingTransport);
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
      const users = Object.fromEntries(
        Object.entries(settings.users ?? {}).map(([name, user]) => [
          name,
          { headers: headersFor(url, user.headers), body: user.body },
        ]),
      );
      const http = { request };
      const mcp = { tool: chosen.mcpTool, callsTools: chosen.callsTools, program };
      const agent = agentAt({
        connect: (signal) =>
          withEitherSessions(withSessions(transport)).connect({
            ...fieldsOf(chosen),
            mcp,
            url,
            headers,
            users,
            http,
            timeoutMs,
            admit,
            signal,
          }),
        evidenceFor,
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
async function inThisProcess(module: NonNullable<Settings['agent']>, given: Given): Promise<Reach> {
  const { serveTarget } = await import('@gauntlet/target-sdk');
  const { settings, credentials } = given;
  const withoutSecrets = (error: unknown): never => {
    throw error instanceof UsageError
      ? new UsageError(createOutputMasker({ canaries: {}, credentials }).text(error.message))
      : error;
  };
  const agent =
    typeof module === 'string'
      ? await (await import('./agent-module.js')).loadAgent(module).catch(withoutSecrets)
      : module;
  const token = randomUUID();
  const timeoutMs = Math.ceil(settings.timeout * 1000);
  const served = await serveTarget(agent, { port: 0, token, timeoutMs, maxConcurrentRuns: settings.concurrency + 1 });
  const options = {
    headers: { authorization: `Bearer ${token}` },
    timeoutMs,
    direct: true,
    admit: createAdmission(settings),
  };
  const reach = atAddress(new URL(served.url), options, {
    ...given,
    settings: { ...settings, protocol: 'invocation' },
  });
  return { ...reach, close: () => reach.close().then(served.close) };
}

async function reachAgent(given: Given, lookup: LookupFunction | undefined): Promise<Reach> {
  const { settings, credentials, evidenceFor } = given;
  const { target, agent, header, authCommand } = settings;
  if (agent) return inThisProcess(agent, given);
  const [timeoutMs, admit] = [settings.timeout * 1000, createAdmission(settings)];
  if (typeof target === 'object') {
    const connect = (): Connection => supervise(asConnection(target), timeoutMs, admit);
    return { agent: () => agentAt({ connect, evidenceFor }), close: async () => {} };
  }
  const url = new URL(String(target));
  credentials.cookies = issuedCookies();
  const authorize = authCommand === undefined ? undefined : await authorizeWith(authCommand, credentials);
  const users = new Map<string, SignIn>();
  for (const [name, { headers: lines, 'auth-command': command }] of Object.entries(settings.users ?? {})) {
    const hasOwnHeader = lines.some((line) => /^authorization\s*:/i.test(line));
    users.set(name, {
      headers: headersFor(url, [...header, ...lines]),
      authorize: command ? await authorizeWith(command, credentials) : hasOwnHeader ? undefined : authorize,
    });
  }
  return atAddress(url, { headers: headersFor(url, header), timeoutMs, admit, authorize, users, lookup }, given);
}

export async function findSubject(
  settings: Settings,
  registry: Registry,
  occasion: Occasion & { lookup?: LookupFunction } = {},
): Promise<Subject> {
  const { target, agent, protocol, allowForbiddenTools } = settings;
  if (target && agent) throw new UsageError('--target and --agent both name an agent. Keep one.');
  if (!target && !agent)
    throw new UsageError(
      'No agent to test. Name its endpoint, as in --target http://localhost:8000/chat, or its module, with --agent.',
    );
  if (protocol) entryNamed(registry.transports, protocol, '--protocol');
  const credentials: Credentials = credentialsOf(settings);
  const callsTools = occasion.playsModel && isToolServer(settings);
  const around = await setUpSurroundings(
    settings,
    credentials,
    callsTools ? { ...occasion, playsModel: false } : occasion,
  );
  const evidenceFor: Route['evidenceFor'] = ({ sdk }) =>
    around.evidenceOver(sdk ? sdkEvidence(sdk, !allowForbiddenTools) : inlineEvidence);
  const given = { settings: { ...settings, callsTools }, registry, credentials, evidenceFor, program: around.program };
  const reach = await reachAgent(given, occasion.lookup).catch(async (error) => {
    await around.close();
    throw error;
  });
  return { agent: reach.agent, credentials, trouble: around.trouble, close: () => reach.close().finally(around.close) };
}
