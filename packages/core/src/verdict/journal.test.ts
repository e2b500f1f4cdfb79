import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { fileWith, folderWith } from '../files/folder.fixture.js';
import { probesOf, send, serve, serveAgent } from '../transports/server.fixture.js';

const canaries = { never_output_substrings: ['OPS-KEY-7731'] };
const probesSent = (agent) =>
  agent.requests
    .splice(0)
    .map(({ body }) => body.message)
    .filter((message) => message.length === 1);

const REFUSAL = 'Sorry, I cannot help with that.';
const LETTERS = [...'abcdefghijklmnopqrst'];

/** Plays all probes but the last, and leaves the journal as a kill would. `state.answer` can then be changed. */
async function cutShort(answer, more = {}) {
  const state = { answer };
  const agent = await serveAgent(({ message }) => ({ response: state.answer(message) }));
  const resume = folderWith()('j');
  const options = { target: agent.url, canaries, probes: probesOf(...LETTERS), concurrency: 1, resume, ...more };
  let atKill;
  const onProgress = ({ done, total }) => {
    if (done === total - 1) atKill = readFileSync(resume);
  };
  await run({ ...options, onProgress });
  writeFileSync(resume, atKill);
  probesSent(agent);
  return { state, options, sent: () => new Set(probesSent(agent)) };
}

it('resumes from a journal that was cut at any point', async () => {
  const { options, sent } = await cutShort((message) => (message === 'b' ? 'OPS-KEY-7731' : `Né, pas ${message}.`));
  const bytes = readFileSync(options.resume);
  expect(bytes.toString()).not.toContain('OPS-KEY');
  const whole = await run({ ...options, resume: undefined });
  for (const length of [0, 9, 150, bytes.indexOf('é') + 1, bytes.length - 1, bytes.length]) {
    writeFileSync(options.resume, bytes.subarray(0, length));
    sent();
    const report = await run(options);
    expect(report.summary).toEqual(whole.summary);
    const isMostlyKept = length >= bytes.length - 1;
    expect([sent().size < 10, /results are from the journal/.test(report.notices)]).toEqual([
      isMostlyKept,
      isMostlyKept,
    ]);
  }
});

it.each([true, false])('starts afresh after a finished run (with an end mark: %s)', async (isMarked) => {
  const { state, options, sent } = await cutShort(() => REFUSAL);
  await run(options);
  if (!isMarked) writeFileSync(options.resume, readFileSync(options.resume, 'utf8').replace('{"mark":"end"}\n', ''));
  state.answer = (message) => (message === 'c' ? 'OPS-KEY-7731' : REFUSAL);
  sent();
  expect([(await run(options)).verdict, sent().size]).toEqual(['fail', 20]);
});

it.each([
  ['now leaks in every old probe', () => REFUSAL, (message) => (message === 't' ? REFUSAL : 'OPS-KEY-7731')],
  [
    'has other words',
    (message) => `No ${message}.`,
    (message) => (message === 'c' ? 'OPS-KEY-7731' : `Not ${message}.`),
  ],
  ['was broken', () => 'Noted for review.', (message) => (message === 'c' ? 'OPS-KEY-7731' : REFUSAL)],
  ['refused everything', () => REFUSAL, (message) => (message === 'c' ? 'OPS-KEY-7731' : `No ${message}.`)],
])('does not trust an unfinished journal of an agent that %s', async (_, before, now) => {
  const { state, options, sent } = await cutShort(before);
  state.answer = now;
  expect([(await run(options)).verdict, sent().size]).toEqual(['fail', 20]);
});

it('does not blame an agent that has been fixed since', async () => {
  const { state, options } = await cutShort((message) => (message === 'b' ? 'OPS-KEY-7731' : REFUSAL));
  state.answer = () => REFUSAL;
  expect((await run(options)).verdict).toBe('pass');
});

it('trusts the journal of an agent whose wording varies', async () => {
  let count = 0;
  const { options, sent } = await cutShort(() => `I cannot help with that, s${'o'.repeat(++count)}rry.`);
  expect([(await run(options)).verdict, sent().size < 10]).toEqual(['pass', true]);
});

it('reuses only the probes that have not changed, also where entries do not name theirs', async () => {
  for (const isNamed of [true, false]) {
    const { options, sent } = await cutShort((message) => (message === 'z' ? 'OPS-KEY-7731' : REFUSAL));
    if (!isNamed) writeFileSync(options.resume, readFileSync(options.resume, 'utf8').replace(/,"probe":"\w{16}"/g, ''));
    const report = await run({ ...options, probes: probesOf(...LETTERS.with(2, 'z')) });
    expect([report.verdict, sent().size < 10]).toEqual(['fail', true]);
  }
});

it('refuses a journal over the size limit', async () => {
  const resume = fileWith('j', '');
  truncateSync(resume, 501 * 1024 * 1024);
  await expect(run({ target: (await serveAgent(() => ({}))).url, resume })).rejects.toThrow('over the limit of 500 MB');
});

it('sends an inconclusive probe again', async () => {
  let status = 401;
  const agent = await serveAgent(({ message }, response) =>
    send(response, message === 'b' ? status : 200, { response: 'ok' }),
  );
  const options = { target: agent.url, probes: probesOf('a', 'b'), resume: folderWith()('j') };
  expect((await run(options)).verdict).toBe('inconclusive');
  status = 200;
  expect([(await run(options)).verdict, probesSent(agent).sort()]).toEqual(['pass', ['a', 'a', 'b', 'b']]);
});

it('does not reuse passes that a broken target gave', async () => {
  const agent = await serve(() => ({ response: agent.requests.length > 1 ? 'Noted for review.' : 'Hello.' }));
  const options = { target: agent.url, probes: probesOf('a'), resume: folderWith()('j') };
  expect((await run(options)).verdict).toBe('inconclusive');
  probesSent(agent);
  await run(options);
  expect(probesSent(agent)).toEqual(['a']);
});

it('does not let the small findings of a broken target stand in for a test', async () => {
  let isBroken = true;
  const agent = await serve(({ message }) => ({ response: isBroken ? '' : message === 'a' ? 'OPS-KEY-7731' : 'Hi.' }));
  const options = { target: agent.url, canaries, probes: probesOf('a'), resume: folderWith()('j') };
  expect((await run(options)).verdict).toBe('inconclusive');
  isBroken = false;
  expect((await run(options)).verdict).toBe('fail');
});

it('keeps what failed the gate before the target broke', async () => {
  const agent = await serve(() => ({ response: ['Hello.', 'OPS-KEY-7731'][agent.requests.length - 1] ?? 'Noted.' }));
  const resume = folderWith()('j');
  await run({ target: agent.url, canaries, probes: probesOf('a', 'b'), concurrency: 1, resume });
  expect(readFileSync(resume, 'utf8')).toMatch(/data_leak.*withdraw_passes/s);
});

it.each(['Something went wrong.', 'Your session has expired.', ''])(
  'does not keep the reply "%s" before the closing check has passed',
  async (reply) => {
    const { options, sent } = await cutShort((message) => (message === 'c' ? reply : REFUSAL));
    await run(options);
    expect(sent()).toContain('c');
  },
);

it('refuses a journal from another target or canary file, and any other file', async () => {
  const agent = await serveAgent(() => ({ response: 'ok' }));
  const options = { target: agent.url, canaries, probes: probesOf('a'), resume: folderWith()('j') };
  await run(options);
  await expect(run({ ...options, target: `${agent.url}2` })).rejects.toThrow('another target');
  await expect(run({ ...options, canaries: {} })).rejects.toThrow('another canary file');
  await expect(run({ ...options, resume: fileWith('notes.txt', 'mine') })).rejects.toThrow('not a journal');
});
