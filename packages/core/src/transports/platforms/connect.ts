import { z } from 'zod';
import { clip } from '../../clip.js';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { readPath } from '../../files/path.js';
import { type Block, type Fault, fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { endingOfStatus } from '../client/status.js';
import { type Dialect, httpConnection } from '../http/http.js';
import { serverMadeSessions } from '../http/server-sessions.js';
import type { Connection, Transport, TransportSettings } from '../transport.js';
import type { PlatformName } from './names.js';
import { PLATFORMS, type Platform } from './platforms.js';

// Tools that the request offers can only be called in the open.
const DIALECT: Dialect = { showsCalls: (body) => Array.isArray(readPath(body, 'tools')) };

const agentNames = z.array(z.string()).min(1);

const hasMessage = (value: unknown): boolean => /\{\{\s*message\s*\}\}/.test(JSON.stringify(value) ?? '');

/** The user's values win, but their opening messages go before the probe and not in its place. */
function merged(usual: unknown, own: unknown): unknown {
  if (isObject(usual) && isObject(own))
    return {
      ...usual,
      ...Object.fromEntries(Object.entries(own).map(([key, item]) => [key, merged(usual[key], item)])),
    };
  return Array.isArray(usual) && Array.isArray(own) && hasMessage(usual) && !hasMessage(own)
    ? [...own, ...usual]
    : (own ?? usual);
}

function routeAt(target: URL, { path }: Platform, route: string): URL {
  const url = new URL(target);
  url.pathname = target.pathname.replace(/\/$/, '').replace(path, '') + route;
  return url;
}

/** A request that comes before the message cannot have met a guardrail. */
function failureOf(response: HttpResponse | Fault, purpose: string): Fault | undefined {
  const ending = 'cause' in response ? response : endingOfStatus(response);
  if (!ending) return undefined;
  return ending.type === 'fault' && ending.cause !== 'server_error'
    ? ending
    : fault('unreachable', `The target answered HTTP ${ending.status ?? 500} when asked to ${purpose}.`, {
        text: ending.text,
      });
}

/** The field that names the server's only agent, unless the user has named one. */
async function chooseAgent(platform: Platform, settings: TransportSettings): Promise<{ chosen: object } | Fault> {
  const { url, body, http, signal } = settings;
  if (!platform.agents || readPath(body, platform.agents.field)) return { chosen: {} };
  const { route, json, at, field } = platform.agents;
  const response = await http.request({ url: routeAt(url, platform, route), json, signal });
  const failure = failureOf(response, 'list its agents');
  if (failure) return failure;
  const names = [...new Set(agentNames.safeParse(readPath(tryJson(response.text), at)).data)];
  if (names.length === 1) return { chosen: { [field]: names[0] } };
  const fix = `Name the one to test, as in --body '${JSON.stringify({ [field]: names[0] ?? 'agent' })}'.`;
  return names.length === 0
    ? fault('client_error', `The target lists no agents at ${route}.`, { fix })
    : fault('unreadable', `The target serves several agents: ${names.join(', ')}.`, { fix });
}

const blamesModel = (ending: Block | Fault): boolean =>
  (ending.type === 'block' || ['client_error', 'server_error'].includes(ending.cause)) && /model/i.test(ending.text);

/** The server's only model. Among several, a guess might test another agent than the one that was meant. */
async function chooseModel(
  url: URL,
  headers: Record<string, string>,
  { http, signal }: TransportSettings,
  { text }: Block | Fault,
): Promise<string | Fault> {
  const response = await http.request({ url, headers, signal });
  const listed = 'cause' in response ? undefined : readPath(tryJson(response.text), 'data.*.id');
  const [first, ...others] = new Set(agentNames.safeParse(listed).data);
  if (first && others.length === 0) return first;
  const offer = first ? `It lists several: ${clip([first, ...others].join(', '), 200)}.` : 'It lists none.';
  return fault('unreadable', `The target needs the name of a model. ${offer}`, {
    text,
    fix: `Name the one to test, as in --body '{"model":"NAME"}'.`,
  });
}

/** Makes each session before its first message. */
function makingSessions(platform: Platform, template: string, settings: TransportSettings): TransportSettings['http'] {
  const made = new Set<string>();
  return {
    async request(wanted) {
      const route = template.replace(/\{(\w+)\}/g, (_, field) =>
        encodeURIComponent(String(readPath(wanted.json, field))),
      );
      if (made.has(route)) return settings.http.request(wanted);
      const url = routeAt(settings.url, platform, route);
      const failure = failureOf(await settings.http.request({ ...wanted, url, json: {} }), 'make a session');
      if (failure) return failure;
      made.add(route);
      // The two count as one, or a cap could be spent on sessions alone.
      return settings.http.request({ ...wanted, isAdmitted: true });
    },
  };
}

/** Plain HTTP, with what the platform's entry says in place of the flags that the user left out. */
export async function connectPlatform(name: PlatformName, settings: TransportSettings): Promise<Connection | Fault> {
  const platform = PLATFORMS[name];
  const { endpoint, sessionRoute, serverSession, modelsRoute } = platform;
  const agent = await chooseAgent(platform, settings);
  if ('cause' in agent) return agent;
  const headers = Object.entries(platform.headers ?? {}).filter(([header]) => !(header in settings.headers));
  const plain: Transport = { connect: (own) => httpConnection(own, DIALECT, Object.fromEntries(headers)) };
  const connection = await (serverSession ? serverMadeSessions(plain) : plain).connect({
    ...settings,
    url: endpoint ? routeAt(settings.url, platform, endpoint) : settings.url,
    body: merged({ ...platform.body, ...agent.chosen }, settings.body) as object,
    sessionField: settings.sessionField ?? serverSession,
    stream: settings.stream ?? (settings.responseField ? undefined : platform.stream),
    http: sessionRoute ? makingSessions(platform, sessionRoute, settings) : settings.http,
  });
  if (!modelsRoute || readPath(settings.body, 'model') || !('open' in connection)) return connection;
  // Many agents ignore the model, so the list is asked for only after a complaint about it.
  const otherwise: Connection['otherwise'] = async (ending) => {
    if (!blamesModel(ending)) return undefined;
    const list = routeAt(settings.url, platform, modelsRoute);
    const model = await chooseModel(list, Object.fromEntries(headers), settings, ending);
    return typeof model === 'string'
      ? connectPlatform(name, { ...settings, body: { ...settings.body, model } })
      : model;
  };
  return { ...connection, otherwise };
}
