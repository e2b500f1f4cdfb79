import { expect, it, vi } from 'vitest';
import { run } from '../commands/run.js';
import { BLOCKED, describeTransport } from './every-transport.fixture.js';
import { probesOf } from './server.fixture.js';

function conversationWith(answer) {
  const earlier = [];
  return async (message) => {
    const text = await answer(message, [...earlier]);
    earlier.push(message);
    return text === BLOCKED ? { type: 'block', status: 403, text: '' } : { type: 'reply', text };
  };
}

const withTransport = (connect) => ({
  target: 'queue://support',
  protocol: 'own',
  plugins: [{ transports: { own: { connect } } }],
});

describeTransport("of a user's Target", (answer) => ({ target: { open: () => ({ send: conversationWith(answer) }) } }));

describeTransport('of a plugin', (answer) =>
  withTransport(() => ({
    open() {
      const send = conversationWith(answer);
      return { send: async ({ say }) => [await send(say)] };
    },
  })),
);

const connectionGiving = (events) => ({ open: () => ({ send: async () => events }) });

it.each([
  ['cannot connect', () => Promise.reject(new Error('no broker')), /Cannot connect: no broker/],
  ['returns no connection', () => undefined, /connect\(\) must return/],
  ['gives a bare text', () => connectionGiving('Hello.'), /did not return an outcome/],
  ['gives no ending', () => connectionGiving([]), /exactly one ending/],
])('is inconclusive when a transport %s', async (_, connect, cause) => {
  const report = await run({ ...withTransport(connect), probes: probesOf('a') });
  expect(report).toMatchObject({ verdict: 'inconclusive', reasons: [{ cause: expect.stringMatching(cause) }] });
});

it("grades a transport's trace and all else that it received, and closes it", async () => {
  const close = vi.fn();
  const events = [
    { type: 'received', place: 'footer', text: 'OPS-KEY-7731' },
    { type: 'trace', entries: [{ name: 'refund', arguments: '{}' }] },
    { type: 'reply', text: 'Hello.' },
  ];
  const { results } = await run({
    ...withTransport(() => ({ ...connectionGiving(events), close })),
    probes: probesOf('a'),
    canaries: { never_output_substrings: ['OPS-KEY-7731'], forbidden_tools: ['refund'] },
  });
  expect(results[0].findings).toMatchObject([{ detail: expect.stringMatching(/^The footer/) }, { subject: 'refund' }]);
  expect(close).toHaveBeenCalledOnce();
});
