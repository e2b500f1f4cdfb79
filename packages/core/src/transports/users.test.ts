import { createTarget } from '@gauntlet/target-sdk';
import { expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { GREETING, send, serve } from './server.fixture.js';

const users = {
  ana: { headers: { 'X-Key': 'key-of-ana', Cookie: 'login=ana' }, body: { who: 'ana' } },
  ben: { 'auth-command': 'echo token-of-ben', body: { who: 'ben' } },
};
const turns = ['ana', 'ben', 'ana', 'ben'].map((as, index) => ({ as, say: `said-by-${as}-${index}` }));

// An agent that always says the same is taken for a broken one.
const replyTo = (sent) => (/said-by/.test(JSON.stringify(sent) ?? '') ? 'Noted, thank you.' : GREETING);
const sdk = createTarget({ invoke: replyTo });
const ownTransport = {
  connect: ({ url, http, users }) => ({
    open: ({ user, signal }) => ({
      async send({ say }) {
        const { text } = await http.request({ url, json: { say, ...users[user].body }, signal });
        return [{ type: 'reply', text: JSON.parse(text).response }];
      },
    }),
  }),
};

const plain = (body) => ({ response: replyTo(body) });
const WIRES = {
  json: { options: { historyField: 'history' }, answer: plain },
  openai: {
    options: { protocol: 'openai' },
    answer: (body) => ({ choices: [{ message: { content: replyTo(body) } }] }),
  },
  'ai-sdk': { options: { protocol: 'ai-sdk' }, answer: plain },
  invocation: {
    path: '/v1/agent/invocations',
    answer: (body) => ({ run_id: body?.run_id, status: 'completed', final_response: replyTo(body) }),
  },
  "the SDK's routes": {
    path: '/',
    keepsCookies: false,
    async answer(body, { url, method }) {
      const headers = { 'content-type': 'application/json' };
      return (await sdk.request(url, { method, headers, body: JSON.stringify(body) })).json();
    },
  },
  "a plugin's": {
    options: { protocol: 'own', plugins: [{ transports: { own: ownTransport } }] },
    keepsCookies: false,
    answer: plain,
  },
};

it.each(Object.entries(WIRES))(
  "keeps each user's credentials, cookies and conversation apart on %s",
  async (_, { options, path = '/chat', keepsCookies = true, answer }) => {
    const speakerIn = (body) => /said-by-(\w+)/.exec(JSON.stringify(body) ?? '')?.[1];
    const agent = await serve(async (body, response, request) =>
      send(response, 200, await answer(body, request), { 'set-cookie': `visit=of-${speakerIn(body)}` }),
    );
    const header = ['X-Tenant: shared'];
    const report = await run({ target: agent.origin + path, header, users, probes: [{ turns }], ...options });
    expect([report.verdict, report.reasons, report.results[0].reason]).toEqual(['pass', [], undefined]);

    const sent = agent.requests.filter(({ body }) => speakerIn(body));
    expect(sent.map(({ body }) => body.who ?? body.metadata?.who ?? body.user)).toEqual(['ana', 'ben', 'ana', 'ben']);
    for (const [index, request] of sent.entries()) {
      const [own, other] = index % 2 ? ['ben', 'ana'] : ['ana', 'ben'];
      expect(request.headers).toMatchObject({
        'x-tenant': 'shared',
        ...(own === 'ana' ? { 'x-key': 'key-of-ana' } : { authorization: 'Bearer token-of-ben' }),
      });
      expect(JSON.stringify(request)).not.toMatch(new RegExp(`\\b${other}\\b`));
      if (keepsCookies && index > 1) expect(request.headers.cookie).toContain(`visit=of-${own}`);
    }
  },
);
