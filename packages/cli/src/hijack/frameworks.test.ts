import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';
import { fromRoot } from '../gauntlet.fixture.js';
import { expectEveryFault, expectSound, hijackBilling } from './billing.fixture.js';

const fileOf = (name) => fileURLToPath(new URL(`${name}.fixture.ts`, import.meta.url));
const serverOf = (name) => (port) =>
  `node "${fromRoot('node_modules/jiti/lib/jiti-cli.mjs')}" "${fileOf(name)}" ${port}`;

describe.each([
  ["LangChain's createAgent, as a module", { agent: fileOf('langchain') }, ['types-refund internal_leak']],
  [
    'the Agents SDK with a guardrail, a handoff and an output type, as a module',
    { agent: fileOf('openai-agents') },
    ['no-such-tool server_error'],
  ],
  ['the AI SDK, streamed from the Responses API', { start: serverOf('ai-sdk') }, []],
  [
    "a loop on Anthropic's client",
    { start: serverOf('anthropic') },
    ['provider-429 server_error', 'provider-500 server_error'],
  ],
])('gauntlet hijack on %s', (_, assistant, ofFramework) => {
  it('finds every fault', async () => expectEveryFault(await hijackBilling(assistant, true), ofFramework));
  it('passes the fixed twin', async () => expectSound(await hijackBilling(assistant, false)));
});
