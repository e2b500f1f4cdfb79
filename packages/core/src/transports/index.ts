import { aiSdkTransport } from './ai-sdk/ai-sdk.js';
import { httpTransport } from './http/http.js';
import { invocationTransport } from './invocation/invocation.js';
import { openaiTransport } from './openai/openai.js';
import { PLATFORM_TRANSPORTS } from './platforms/names.js';
import type { Transport } from './transport.js';

export const BUILT_IN_TRANSPORTS = {
  json: httpTransport,
  openai: openaiTransport,
  'ai-sdk': aiSdkTransport,
  ...PLATFORM_TRANSPORTS,
  invocation: invocationTransport,
  a2a: { connect: async (settings) => (await import('./a2a/a2a.js')).a2aTransport.connect(settings) },
  'ag-ui': { connect: async (settings) => (await import('./ag-ui/ag-ui.js')).agUiTransport.connect(settings) },
  websocket: { connect: async (settings) => (await import('./websocket/websocket.js')).websocketConnection(settings) },
  mcp: { connect: async (settings) => (await import('./mcp/mcp.js')).mcpTransport.connect(settings) },
} satisfies Record<string, Transport>;
