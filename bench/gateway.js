// What the gateway adds to a model call, and whether its memory grows. Usage: node --expose-gc bench/gateway.js
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { openGateway } from '../packages/core/dist/evidence/gateway/gateway.js';
import { inlineEvidence } from '../packages/core/dist/evidence/inline/inline.js';

const CALLS = 10_000;
const PAUSE_MS = 200;
const CALL = { id: 'c1', type: 'function', function: { name: 'lookup_order', arguments: '{"id":"7"}' } };
const ANSWER = JSON.stringify({ choices: [{ message: { tool_calls: [CALL] }, finish_reason: 'tool_calls' }] });
const system = Array.from(
  { length: 60 },
  (_, rule) => `Rule ${rule}: check the order before you say anything about it.`,
).join('\n');
const tools = Array.from({ length: 10 }, (_, n) => ({
  type: 'function',
  function: { name: `tool_${n}`, parameters: {} },
}));

const provider = createServer(async (incoming, response) => {
  if (!JSON.parse(await text(incoming)).stream) return void response.end(ANSWER);
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .write('data: {"choices":[{"delta":{"content":"a"}}]}\n\n');
  setTimeout(() => response.end('data: [DONE]\n\n'), PAUSE_MS);
});
await once(provider.listen(0, '127.0.0.1'), 'listening');
const direct = `http://127.0.0.1:${provider.address().port}/v1`;
const canaries = { forbidden_tools: ['issue_refund'] };
const gateway = await openGateway({
  port: 0,
  upstream: direct,
  canaries,
  blocks: true,
  addToPrompt: 'A secret.',
  credentials: [],
});
const evidence = gateway.evidenceOver(inlineEvidence);
const agent = new Agent({ keepAlive: true });

/** Milliseconds until the first bytes of the body. */
async function timeCall(base, say, stream) {
  const body = JSON.stringify({
    stream,
    tools,
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: say },
    ],
  });
  const start = performance.now();
  const [response] = await once(request(`${base}/chat/completions`, { method: 'POST', agent }).end(body), 'response');
  const ended = once(response, 'end');
  await once(response, 'data');
  const took = performance.now() - start;
  await ended;
  return took;
}

async function timeAdded(count, stream) {
  const say = `Where has order number ${count} got to?`;
  const watch = await evidence.watch({ step: { say }, canaries, earlier: [] });
  const through = await timeCall(gateway.variables.OPENAI_BASE_URL, say, stream);
  await watch.collect([{ type: 'reply', text: 'It has shipped.' }]);
  return through - (await timeCall(direct, say, stream));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
function heapMb() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

const added = new Float64Array(CALLS);
let early = 0;
for (let count = 0; count < CALLS; count++) {
  added[count] = await timeAdded(count, false);
  if (count === CALLS / 10) early = heapMb();
}
const growth = heapMb() - early;
const streamed = [];
for (let count = 0; count < 11; count++) streamed.push(await timeAdded(count, true));

const rows = {
  'ms added to a call, median': { measured: median(added), limit: 3 },
  'ms added to the first streamed text': { measured: median(streamed), limit: 3 },
  'MB of heap gained from call 1,000 to 10,000': { measured: growth, limit: 2 },
};
for (const row of Object.values(rows))
  Object.assign(row, { measured: Number(row.measured.toFixed(2)), holds: row.measured <= row.limit });
console.table(rows);
process.exit(Object.values(rows).every(({ holds }) => holds) ? 0 : 1);
