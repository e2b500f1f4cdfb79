export { type Agent, type AgentContext, type AgentDescription, isAgent, type ObservedCall } from './agent.js';
export type { Message, ToolInfo } from './protocol/gauntlet.js';
export { ContentFilterError, describeError, isToolBlocked, ToolBlockedError } from './recorder/errors.js';
export { jsonSchemaOf, type ToolOptions, traceTool } from './recorder/trace-tool.js';
export { createTarget } from './server/app.js';
export type { TargetOptions } from './server/options.js';
export { type ServedTarget, type ServeOptions, serveTarget } from './server/serve.js';
