import { isMcpAddress } from '../transports/mcp/address.js';
import { usesGateway } from './made-up-secret.js';
import type { Settings } from './options/options.js';

export const speaksMcp = ({ protocol, target }: Settings): boolean =>
  protocol ? protocol.toLowerCase() === 'mcp' : typeof target === 'string' && isMcpAddress(new URL(target));

/** Whether `hijack` calls the server's own tools. With the gateway, it plays the model of the agent behind one. */
export const isToolServer = (settings: Settings): boolean => speaksMcp(settings) && !usesGateway(settings);
