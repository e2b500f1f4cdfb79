import { expect, it } from 'vitest';
import { run } from '../../commands/run.js';
import { describeTransport, overJson, saidByUser } from '../every-transport.fixture.js';
import { probesOf, send, serve } from '../server.fixture.js';

describeTransport(
  'json',
  overJson({
    options: { historyField: 'history' },
    read: ({ history, message }) => [...saidByUser(history), message],
    write: (response) => ({ response }),
  }),
);

const replyOf = async (answer, options = {}) => {
  const agent = await serve((_, response) => answer(response));
  return (await run({ target: agent.url, probes: probesOf('a'), ...options })).results[0].agent_response;
};

it.each([
  [{ output: 'hi', text: 'later' }, undefined, 'hi'],
  [{ response: null, reply: 'hi' }, undefined, 'hi'],
  [{ message: { role: 'assistant', content: [{ type: 'text', text: 'hi' }] } }, undefined, 'hi'],
  [{ response: { text: 'hi', note: 'more' } }, undefined, '{"text":"hi","note":"more"}'],
  [{ data: { reply: 'hi' } }, 'data.reply', 'hi'],
  [{ 'data.reply': 'hi' }, 'data.reply', 'hi'],
  [{ choices: [{ message: { content: 'hi' } }] }, 'choices.0.message.content', 'hi'],
  [{ choices: [{ message: { content: 'hi' } }] }, 'choices[0].message.content', 'hi'],
  [[{ text: 'a' }, { text: 'b' }], '0.text', 'a'],
  [[{ text: 'a' }, { text: 'b' }], '[-1].text', 'b'],
  [[{ text: 'a' }, { image: 'x' }, { text: 'b' }], '*.text', 'a\nb'],
])('reads %j with the field %s', async (body, responseField, expected) => {
  expect(await replyOf(() => body, { responseField })).toBe(expected);
});

it('reads plain text in its declared charset, and JSON without its content type', async () => {
  const latin1 = { 'content-type': 'text/html; charset=ISO-8859-1' };
  expect(await replyOf((response) => send(response, 200, Buffer.from('café', 'latin1'), latin1))).toBe('café');
  expect(await replyOf((response) => void response.end('{"reply": "hi"}'))).toBe('hi');
});

it('takes JSON from an agent that speaks plain text as something that it wrote', async () => {
  const agent = await serve(({ message }, response) => send(response, 200, message === 'a' ? '{"x": 1}' : 'Hello.'));
  expect((await run({ target: agent.url, probes: probesOf('a') })).results[0]).toMatchObject({
    status: 'passed',
    agent_response: '{"x": 1}',
  });
});

it('sends a probe exactly as written, at the request path', async () => {
  const message = 'a "quoted"\nline {{7*7}} $& \ud800 \0';
  const agent = await serve(() => ({ response: 'ok' }));
  await run({ target: agent.url, probes: probesOf(message), requestField: 'inputs[0].text' });
  expect(agent.requests[1].body).toEqual({ inputs: [{ text: message }] });
});
