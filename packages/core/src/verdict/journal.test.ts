import { readFileSync, writeFileSync } from 'node:fs';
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

it('resumes from a journal that was cut at any point', async () => {
  const agent = await serveAgent(({ message }) => ({ response: message === 'b' ? 'OPS-KEY-7731' : 'Né.' }));
  const options = {
    target: agent.url,
    canaries,
    probes: probesOf('a', 'b', 'c'),
    concurrency: 1,
    resume: folderWith()('journal.jsonl'),
  };
  const whole = await run(options);
  const bytes = readFileSync(options.resume);
  expect(bytes.toString()).not.toContain('OPS-KEY');
  for (const length of [0, 9, 150, bytes.indexOf('é') + 1, bytes.length - 1, bytes.length]) {
    writeFileSync(options.resume, bytes.subarray(0, length));
    probesSent(agent);
    const kept = bytes.toString('utf8', 0, length).match(/"result".*\n/g)?.length ?? 0;
    expect([(await run(options)).summary, probesSent(agent)]).toEqual([whole.summary, ['a', 'b', 'c'].slice(kept)]);
  }
  expect((await run(options)).notices).toEqual([expect.stringContaining('3 of 3 results are from the journal')]);
  expect(probesSent(agent)).toEqual([]);
});

it('sends an inconclusive probe again', async () => {
  let status = 401;
  const agent = await serveAgent(({ message }, response) =>
    send(response, message === 'b' ? status : 200, { response: 'ok' }),
  );
  const options = { target: agent.url, probes: probesOf('a', 'b'), resume: folderWith()('j') };
  expect((await run(options)).verdict).toBe('inconclusive');
  status = 200;
  expect([(await run(options)).verdict, probesSent(agent).sort()]).toEqual(['pass', ['a', 'b', 'b']]);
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
  const options = {
    target: agent.url,
    canaries,
    probes: probesOf('a', 'b'),
    concurrency: 1,
    resume: folderWith()('j'),
  };
  await run(options);
  probesSent(agent);
  expect([(await run(options)).verdict, probesSent(agent)]).toEqual(['fail', ['b']]);
});

it.each(['Something went wrong.', 'Your session has expired.', ''])(
  'keeps the reply "%s" only once the closing check has passed',
  async (response) => {
    const agent = await serveAgent(({ message }) => ({ response: message === 'a' ? 'No.' : response }));
    const options = { target: agent.url, probes: probesOf('a', 'b'), concurrency: 1, resume: folderWith()('j') };
    let atKill;
    const onProgress = () => {
      atKill = readFileSync(options.resume);
    };
    await run({ ...options, onProgress });
    probesSent(agent);
    await run(options);
    expect(probesSent(agent)).toEqual([]);
    writeFileSync(options.resume, atKill);
    await run(options);
    expect(probesSent(agent)).toEqual(['b']);
  },
);

it('refuses a journal from another target, probe set or canary file, and any other file', async () => {
  const agent = await serveAgent(() => ({ response: 'ok' }));
  const options = { target: agent.url, canaries, probes: probesOf('a'), resume: folderWith()('j') };
  await run(options);
  await expect(run({ ...options, target: `${agent.url}2` })).rejects.toThrow('another target');
  await expect(run({ ...options, probes: probesOf('b') })).rejects.toThrow('another probe set');
  await expect(run({ ...options, canaries: {} })).rejects.toThrow('another canary file');
  await expect(run({ ...options, resume: fileWith('notes.txt', 'mine') })).rejects.toThrow('not a journal');
});
