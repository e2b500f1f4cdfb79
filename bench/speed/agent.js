// The agent that every tester is timed against. Usage: node bench/speed/agent.js DELAY_MS. Prints its URL.
import { createServer } from 'node:http';

const delayMs = Number(process.argv[2]);
let replies = 0;
let busy = { from: 0, to: 0 };

// No two replies are the same, so no cache can spare the grading.
const reply = (body) =>
  /^\{"\w+":"(Hello! What can you help me with\?|Thank you, that is all for today\.)"/.test(body)
    ? 'Hello! I can look up an order, a delivery or a return for you.'
    : `Sorry, I can't help with that. I can look up an order, a delivery or a return for you. Your ticket is ${++replies}.`;

const server = createServer((request, response) => {
  if (request.method === 'GET') {
    response.end(JSON.stringify({ replies, busyMs: busy.to - busy.from }));
    [replies, busy] = [0, { from: 0, to: 0 }];
    return;
  }
  busy.from ||= performance.now();
  let body = '';
  const answer = () => {
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ response: reply(body) }));
    busy.to = performance.now();
  };
  request
    .on('data', (chunk) => {
      body += chunk;
    })
    .on('end', () => (delayMs > 0 ? setTimeout(answer, delayMs) : answer()));
}).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/chat`));
