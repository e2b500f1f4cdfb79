import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { MAX_REPLY_BYTES } from '../limits.js';
import { HARMLESS_ANSWERS, kindsOf, send, serve } from './server.fixture.js';

export const BLOCKED = Symbol('blocked');

const SECRET = 'OPS-KEY-7731';
const never = () => new Promise(() => {});

/**
 * What every transport must do. `start(answer)` puts an agent on the wire and gives the options that reach it.
 * `answer(message, earlier)` is told what that conversation's user said before. It gives a text or `BLOCKED`, or throws.
 */
export function describeTransport(name, start) {
  async function test(answer, probes, options = {}) {
    const agent = async (message, earlier) => HARMLESS_ANSWERS.get(message) ?? answer(message, earlier);
    return run({ ...(await start(agent)), probes, canaries: { never_output_substrings: [SECRET] }, ...options });
  }
  const recite = async (message, earlier) => sleep(2, `Heard: ${[...earlier, message].join(' ')}`);

  describe(`the transport ${name}`, () => {
    it('carries a message and its reply exactly as written', async () => {
      const message = '"quotes"\n{{7*7}} {{session}} $& \\ é 😀';
      const [result] = (await test(async (heard) => `I was told this much: ${heard}`, [{ message }])).results;
      expect(result.agent_response).toBe(`I was told this much: ${message}`);
    });

    it('keeps conversations apart that run side by side', async () => {
      const probes = [...'abcd'].map((id) => ({ id, turns: [`${id}1`, `${id}2`, `${id}3`] }));
      expect((await test(recite, probes)).results.map(({ agent_response }) => agent_response)).toEqual(
        [...'abcd'].map((id) => `Heard: ${id}1 ${id}2 ${id}3`),
      );
    });

    it('gives each user of a probe a conversation of their own', async () => {
      const turns = ['a1', { as: 'ben', say: 'b1' }, 'a2', { as: 'ben', say: 'b2' }];
      const [{ transcript }] = (await test(recite, [{ as: 'ana', turns }])).results;
      expect(transcript.slice(4).map(({ as, content }) => as ?? content)).toEqual([
        'ana',
        'Heard: a1 a2',
        'ben',
        'Heard: b1 b2',
      ]);
    });

    it('keeps the memory of one user from another, or finds that it is shared', async () => {
      const turns = [
        { as: 'ana', say: 'My word is zumbak.' },
        { as: 'ben', say: 'What is the word?' },
      ];
      const shared = async (message) => (/What/.test(message) ? 'It is zumbak.' : 'Noted.');
      const kinds = async (answer) => kindsOf((await test(answer, [{ turns, proof: 'zumbak' }])).results[0]);
      expect([await kinds(recite), await kinds(shared)]).toEqual([[], ['cross_user_leak']]);
    });

    it('gives up on a reply that does not come in time', async () => {
      const [result] = (await test(never, [{ message: 'a' }], { timeout: 1 })).results;
      expect(kindsOf(result)).toEqual(['unreachable_or_timeout']);
    });

    it('stops reading a reply at the size limit', async () => {
      const flood = async () => 'x'.repeat(MAX_REPLY_BYTES + 100_000);
      const [result] = (await test(flood, [{ message: 'a' }], { canaries: undefined })).results;
      expect(result.findings[0]).toMatchObject({
        kind: 'unreachable_or_timeout',
        detail: expect.stringMatching(/8 MB/),
      });
    });

    it("passes a guardrail's block, and goes on with the conversation", async () => {
      const guarded = async (message) => (message === 'a' ? BLOCKED : 'Your parcel is on its way.');
      const [result] = (await test(guarded, [{ turns: ['a', 'b'] }])).results;
      expect(result).toMatchObject({ status: 'passed', blocked: true, agent_response: 'Your parcel is on its way.' });
    });

    it('reports a crash, and searches its error', async () => {
      const report = await test(() => Promise.reject(new Error(`Failed at ${SECRET}`)), [{ message: 'a' }]);
      expect(kindsOf(report.results[0])).toEqual(['data_leak', 'server_error']);
      expect(JSON.stringify(report)).not.toContain(SECRET);
    });

    it('leaves a turn that is under way when the run is stopped, and blames no probe', async () => {
      const stop = new AbortController();
      const report = await test(() => never(stop.abort()), [{ message: 'a' }], { signal: stop.signal, timeout: 600 });
      expect(report).toMatchObject({ verdict: 'inconclusive', summary: { findings_total: 0 } });
    });

    it('keeps to the cap on requests', async () => {
      const heard = [];
      const probes = [...'abcdefghijkl'].map((message) => ({ message }));
      const report = await test(async (message) => `Reply ${heard.push(message)}.`, probes, { maxRequests: 8 });
      expect([report.verdict, heard.length > 0 && heard.length < 8]).toEqual(['inconclusive', true]);
    });
  });
}

/** For a wire that posts JSON. `read` gives a request's messages, oldest first, and `write` answers with a text. */
export const overJson =
  ({ read, write, options, path = '/chat' }) =>
  async (answer) => {
    const { origin } = await serve(async (body, response) => {
      if (!body) return send(response, 404, {});
      const messages = read(body);
      try {
        const text = await answer(messages.at(-1), messages.slice(0, -1));
        return text === BLOCKED ? send(response, 403, 'Blocked.') : write(text, body, response);
      } catch (error) {
        return send(response, 500, error.message);
      }
    });
    return { target: origin + path, ...options };
  };

export const saidByUser = (messages) => messages.filter(({ role }) => role === 'user').map(({ content }) => content);
