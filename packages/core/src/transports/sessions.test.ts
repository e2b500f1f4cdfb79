import { expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { serve } from './server.fixture.js';

const own = {
  connect: ({ url, http }) => ({
    open: ({ signal }) => ({
      async send({ say }) {
        const { text } = await http.request({ url, json: { message: say }, signal });
        return [{ type: 'reply', text: JSON.parse(text).response }];
      },
    }),
  }),
};

it.each(['json', 'own'])(
  'fills {{session}} in the URL and the headers for each conversation, over %s',
  async (protocol) => {
    const agent = await serve(({ message }) => ({ response: `I heard ${message}` }));
    await run({
      target: `${agent.origin}/threads/{{session}}/chat?s={{ session }}`,
      header: ['X-Session-Id: id-{{session}}'],
      protocol,
      plugins: [{ transports: { own } }],
      probes: [{ turns: ['a1', 'a2'] }, { turns: ['b1', 'b2'] }],
    });
    const [a1, a2, b1, b2] = ['a1', 'a2', 'b1', 'b2'].map((message) => {
      const { url, headers } = agent.requests.find(({ body }) => body.message === message);
      const [, session] = /^id-([\da-f-]{36})$/.exec(headers['x-session-id']);
      expect(url).toBe(`/threads/${session}/chat?s=${session}`);
      return session;
    });
    expect([a1 === a2, b1 === b2, a1 === b1]).toEqual([true, true, false]);
  },
);
