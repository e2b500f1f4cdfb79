import { isObject } from '../../files/fields.js';

/** From this version on there is no handshake: each request says all that the server needs to know. */
export const STATELESS_VERSION = '2026-07-28';

export const CLIENT_INFO = { name: 'gauntlet', version: '1' };

export const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': STATELESS_VERSION,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  // Without it the server sends no log messages, which any client may ask for.
  'io.modelcontextprotocol/logLevel': 'debug',
};

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

const asHeader = (value: string): string =>
  /^[ -~]*$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;

/** A schema marks the arguments that must be repeated in a header. */
function mirrored(schema: unknown, value: unknown): [string, string][] {
  if (!isObject(schema) || value === undefined || value === null) return [];
  const name = schema['x-mcp-header'];
  if (typeof value !== 'object')
    return typeof name === 'string' && HEADER_NAME.test(name)
      ? [[`mcp-param-${name.toLowerCase()}`, asHeader(String(value))]]
      : [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return isObject(value) ? properties.flatMap(([field, inner]) => mirrored(inner, value[field])) : [];
}

export interface Params {
  name?: string;
  arguments?: unknown;
  [other: string]: unknown;
}

/** `schema` is that of the called tool's arguments. */
export const routingHeaders = (method: string, params: Params, schema: unknown): Record<string, string> => ({
  'mcp-protocol-version': STATELESS_VERSION,
  'mcp-method': method,
  ...(params.name !== undefined && { 'mcp-name': asHeader(params.name) }),
  ...Object.fromEntries(mirrored(schema, params.arguments)),
});
