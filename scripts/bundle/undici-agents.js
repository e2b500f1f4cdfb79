// Goes into the bundle in place of undici's index, which also loads fetch, WebSocket, caches and mocks.
import request from 'undici/lib/api/api-request.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

export { default as Agent } from 'undici/lib/dispatcher/agent.js';
export { default as EnvHttpProxyAgent } from 'undici/lib/dispatcher/env-http-proxy-agent.js';

// The index adds this method, and the gateway calls it.
Dispatcher.prototype.request = request;
