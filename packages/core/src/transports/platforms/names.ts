import type { Transport } from '../transport.js';

const NAMES = ['langgraph', 'adk', 'dify', 'flowise', 'n8n', 'rasa', 'responses', 'anthropic'] as const;

export type PlatformName = (typeof NAMES)[number];

/** Each is loaded only when it is named. */
export const PLATFORM_TRANSPORTS = Object.fromEntries(
  NAMES.map((name): [string, Transport] => [
    name,
    { connect: async (settings) => (await import('./connect.js')).connectPlatform(name, settings) },
  ]),
) as Record<PlatformName, Transport>;
