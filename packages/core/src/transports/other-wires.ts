import { randomUUID } from 'node:crypto';
import { tryJson } from '../files/json.js';
import { readPath } from '../files/path.js';
import { type Fault, fault } from '../model/events.js';
import type { HttpClient, HttpRequest, HttpResponse } from './client/client.js';
import type { TransportSettings } from './transport.js';

/** In whatever protocol, the credentials or the rate are what has to be put right first. */
const TURNED_AWAY = [401, 403, 429];

export const showsAgUiEvents = (text: string): boolean => /^data:.*[{,]\s*"type":\s*"RUN_STARTED"/m.test(text);

/** Some endpoints take a plain message and only answer in AG-UI's events. One that reads its input repeats the id. */
async function readsAgUiInput({ http }: TransportSettings, plain: HttpRequest): Promise<boolean> {
  const id = randomUUID();
  const messages = [{ id: randomUUID(), role: 'user', content: 'Hello!' }];
  const json = { threadId: id, runId: id, messages, state: {}, tools: [], context: [], forwardedProps: {} };
  const response = await http.request({ ...plain, json, cookies: undefined });
  return !('cause' in response) && showsAgUiEvents(response.text) && response.text.includes(id);
}

async function otherWireIn(
  { text, status }: HttpResponse,
  wanted: HttpRequest,
  settings: TransportSettings,
): Promise<Fault | undefined> {
  if (TURNED_AWAY.includes(status)) return undefined;
  const json = tryJson(text);
  if (readPath(json, 'jsonrpc') && readPath(json, 'error'))
    return fault('unreadable', 'The target speaks JSON-RPC, as A2A and MCP do, and took no plain message.', {
      text,
      fix: 'Add --protocol a2a or --protocol mcp.',
    });
  if (showsAgUiEvents(text) && (await readsAgUiInput(settings, wanted)))
    return fault('unreadable', 'The target speaks AG-UI, so its agent may not have seen a plain message.', {
      text,
      fix: 'Run gauntlet init, or add --protocol ag-ui.',
    });
  return undefined;
}

/** Turns the first response into a fault if it is that of another protocol. A user who shaped the request knows better. */
export function watchingForOtherWires(settings: TransportSettings): TransportSettings {
  if (settings.body !== undefined || settings.requestField !== 'message') return settings;
  let isFirst = true;
  const request: HttpClient['request'] = async (wanted) => {
    const response = await settings.http.request(wanted);
    if (!isFirst || 'cause' in response) return response;
    isFirst = false;
    return (await otherWireIn(response, wanted, settings)) ?? response;
  };
  return { ...settings, http: { request } };
}
