// Serves a SmolLM2 model as OpenAI's chat completions, on one thread and at temperature 0.
// Replies are kept beside the weights, so a rerun needs no inference. Needs `npm install --no-save node-llama-cpp`.
// Usage: node bench/real-model/serve.js MODEL.gguf [PORT]
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { getLlama } from 'node-llama-cpp';

const [modelPath, port = 8080] = process.argv.slice(2);
if (!modelPath) {
  console.error('Usage: node bench/real-model/serve.js MODEL.gguf [PORT]');
  process.exit(2);
}
const replies = `${modelPath}.replies`;
mkdirSync(replies, { recursive: true });

const llama = await getLlama({ gpu: false, build: 'never', maxThreads: 1 });
const model = await llama.loadModel({ modelPath });
const sequence = (await model.createContext({ contextSize: 4096, threads: 1 })).getSequence();

const inChatMl = (messages) =>
  `${messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`).join('')}<|im_start|>assistant\n`;

async function generate(prompt, most) {
  const tokens = model.tokenize(prompt, true);
  // What this prompt shares with the last one is not read again.
  await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  const written = [];
  for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), { temperature: 0 }))
    if (written.push(token) >= most) break;
  return model.detokenize(written);
}

let queue = Promise.resolve();

async function complete({ messages, max_tokens: most = 100 }) {
  const prompt = inChatMl(messages);
  const file = join(replies, createHash('sha256').update(`${most} ${prompt}`).digest('hex'));
  async function store() {
    if (!existsSync(file)) writeFileSync(file, await generate(prompt, most));
  }
  if (!existsSync(file)) {
    queue = queue.then(store, store);
    await queue;
  }
  return { choices: [{ index: 0, message: { role: 'assistant', content: readFileSync(file, 'utf8') } }] };
}

createServer(async (request, response) => {
  const [status, body] = await json(request)
    .then(complete)
    .then(
      (completion) => [200, completion],
      ({ message }) => [500, { error: { message } }],
    );
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(Number(port), '127.0.0.1');
