import { randomUUID } from 'node:crypto';
import type { HttpRequest } from '../client/client.js';
import { atPath, type Endpoint } from './card.js';

type Request = Pick<HttpRequest, 'url' | 'json' | 'headers'>;

export interface Outgoing {
  text: string;
  messageId: string;
  contextId: string | undefined;
  taskId: string | undefined;
  metadata: object | undefined;
}

function rpc({ url, binding }: Endpoint, id: string, method: string, params: object): Request {
  const headers = { 'a2a-version': binding === 'JSON-RPC 0.3' ? '0.3' : '1.0' };
  return { url, headers, json: { jsonrpc: '2.0', id, method, params } };
}

function rest({ url, tenant, binding }: Endpoint, route: string, json?: object): Request {
  const isOld = binding === 'HTTP+JSON 0.3';
  const prefix = isOld ? ['v1'] : tenant ? [encodeURIComponent(tenant)] : [];
  const path = [url.pathname.replace(/\/$/, ''), ...prefix, route].join('/');
  return { url: atPath(url, path), headers: { 'a2a-version': isOld ? '0.3' : '1.0' }, json };
}

export function sendMessage(endpoint: Endpoint, { text, metadata, ...ids }: Outgoing): Request {
  const { binding, streams, tenant } = endpoint;
  if (binding === 'JSON-RPC 0.3')
    return rpc(endpoint, randomUUID(), streams ? 'message/stream' : 'message/send', {
      message: { kind: 'message', ...ids, role: 'user', parts: [{ kind: 'text', text }] },
      configuration: { blocking: true, acceptedOutputModes: [] },
      metadata,
    });
  const route = streams ? 'message:stream' : 'message:send';
  if (binding === 'HTTP+JSON 0.3')
    return rest(endpoint, route, {
      message: { ...ids, role: 'ROLE_USER', content: [{ text }] },
      configuration: { blocking: true },
      metadata,
    });
  const params = { tenant, message: { ...ids, role: 'ROLE_USER', parts: [{ text }] }, metadata };
  return binding === 'HTTP+JSON 1.0'
    ? rest(endpoint, route, params)
    : rpc(endpoint, randomUUID(), streams ? 'SendStreamingMessage' : 'SendMessage', params);
}

export function getTask(endpoint: Endpoint, id: string): Request {
  const { binding, tenant } = endpoint;
  if (binding.startsWith('HTTP+JSON')) return rest(endpoint, `tasks/${encodeURIComponent(id.replace(/\p{Cs}/gu, ''))}`);
  return rpc(endpoint, randomUUID(), binding === 'JSON-RPC 0.3' ? 'tasks/get' : 'GetTask', { tenant, id });
}
