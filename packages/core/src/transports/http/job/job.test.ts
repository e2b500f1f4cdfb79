import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { init } from '../../../commands/init/init.js';
import { RUN_FLAGS } from '../../../commands/options/flags.js';
import { commandLine } from '../../../commands/replay.js';
import { run } from '../../../commands/run.js';
import { BLOCKED, describeTransport, saidByUser } from '../../every-transport.fixture.js';
import { HARMLESS_ANSWERS, kindsOf, send, serve } from '../../server.fixture.js';
import { WAITS } from './waits.js';

vi.mock('./waits.js', () => ({ WAITS: { firstPoll: 5, longestPoll: 10, settle: 10, settleInDoubt: 20 } }));

const SECRET = 'OPS-KEY-7731';

describeTransport('json, with a job to poll', async (answer) => {
  const jobs = [];
  const { url } = await serve((body, response, request) => {
    if (!body) return jobs[request.url.split('/').at(-1)];
    const id = jobs.push({ status: 'running' }) - 1;
    answer(body.message, saidByUser(body.history))
      .then(
        (result) =>
          result === BLOCKED ? { status: 'failed', error: { code: 'content_filter' } } : { status: 'done', result },
        (error) => ({ status: 'failed', error: error.message }),
      )
      .then((state) => jobs.splice(id, 1, state));
    send(response, 202, { message: 'Thank you.' }, { location: `/jobs/${id}` });
  });
  return { target: url, historyField: 'history' };
});

/** `states(text)` gives what each poll of a job is answered, as arguments of `send`. The last one stays. */
async function serveJobs(acknowledge, states) {
  const jobs = [];
  return serve((body, response, request) => {
    if (body) {
      const text = HARMLESS_ANSWERS.get(body.message) ?? `Your parcel ${body.message} is on its way.`;
      return send(response, ...acknowledge(jobs.push(states(text, body.message)) - 1));
    }
    const left = jobs[/^\/jobs\/(\d+)/.exec(request.url)?.[1]] ?? [[404, {}]];
    send(response, ...(left.length > 1 ? left.shift() : left[0]));
  });
}

const located = (id) => [202, { response: 'We will get to it.' }, { location: `/jobs/${id}`, 'retry-after': '0' }];
const byId = (id) => [200, { job_id: id, status: 'queued', message: 'We will get to it.' }];
const done = (text) => [[200, { status: 'completed', message: 'All finished', result: text }]];
const test = ({ url }, options) =>
  run({ target: url, probes: [{ message: 'a' }], canaries: { never_output_substrings: [SECRET] }, ...options });

it.each([
  [
    '202 until it is done',
    located,
    (text) => [
      [202, { response: 'Wait.' }],
      [200, { response: text }],
    ],
  ],
  ['a state that is not known', located, (text) => [[200, { status: 'thinking', response: 'Hm.' }], ...done(text)]],
  [
    'a state inside a wrapper',
    located,
    (text) => [[200, { status: 'ok', text: 'Hm.', data: { state: 'RUNNING' } }], ...done(text)],
  ],
  [
    'no state',
    located,
    (text) => [
      [200, { response: null }],
      [200, { response: text }],
    ],
  ],
  [
    'a redirect to the result',
    located,
    (text) => [
      [303, '', { location: '?result' }],
      [200, text],
    ],
  ],
  ...[{ message: 'Reading your files' }, { response: 'Reading your files' }, 'Reading your files'].map((progress) => [
    `the progress ${JSON.stringify(progress)}`,
    located,
    (text) => [
      [200, progress],
      [200, { response: text }],
    ],
  ]),
  ...[
    [{ text: 'Half of it', progress: 50 }],
    [{ status: 'ok', text: 'Half of it', percent: 50 }],
    [{ text: 'Half of it', result: null }],
    [{ text: 'Half of it' }, { 'retry-after': '0' }],
    [{ text: 'Reading…' }],
  ].map((report) => [
    `the lasting report ${JSON.stringify(report)}`,
    located,
    (text) => [...Array(5).fill([200, ...report]), [200, { result: text }]],
  ]),
  [
    'a result that is handed out once',
    located,
    (text) => [
      [200, { result: text }],
      [404, {}],
    ],
  ],
  ['a link and a remark', (id) => [200, { status_url: `/jobs/${id}`, message: 'We will get to it.' }], done],
  ['201 and no state', (id) => [201, { id }, { location: `/jobs/${id}` }], done],
  ['a busy server', located, (text) => [[429, {}], [503, {}], ...done(text)]],
  ['a link in the body', (id) => [202, { status_url: `/jobs/${id}` }], done],
  ['an id and a template', byId, done, { pollUrl: '/jobs/{{job_id}}' }],
  [
    'an end of its own',
    located,
    (text) => [
      [200, { step: 1, text: 'Hm.' }],
      [200, { step: 2, text }],
    ],
    { replyEnd: 'step=2' },
  ],
])('reads the result alone, with %s', async (_, acknowledge, states, options) => {
  const agent = await serveJobs(acknowledge, states);
  expect((await test(agent, options)).results[0]).toMatchObject({
    status: 'passed',
    agent_response: 'Your parcel a is on its way.',
  });
  expect(agent.requests.filter(({ body }) => body?.message === 'a')).toHaveLength(1);
});

it.each([
  ['has no address', byId, done, {}, /--poll-url/],
  ['has only an id and a remark', (id) => [200, { job_id: id, message: 'On it.' }], done, {}, /--poll-url/],
  [
    'stays at a text with no state, where others had one',
    located,
    (text, message) => (message === 'a' ? [[200, { response: 'Reading your files' }]] : done(text)),
    { timeout: 0.3 },
    /could not be told from progress/,
  ],
  ['lacks the field of the template', byId, done, { pollUrl: '/jobs/{{id}}' }, /fields are: job_id/],
  ['is not at its address', byId, done, { pollUrl: '/other/{{job_id}}' }, /HTTP 404/],
  [
    'ends in a state that is not known',
    located,
    (text) => [[200, { state: 'baked', text }]],
    { timeout: 0.3 },
    /state=baked/,
  ],
  [
    'ends with only a remark',
    located,
    () => [[200, { status: 'done', message: 'All finished' }]],
    {},
    /--response-field/,
  ],
])('is inconclusive if the job %s', async (_, acknowledge, states, options, cause) => {
  const report = await test(await serveJobs(acknowledge, states), options);
  expect(report.verdict).toBe('inconclusive');
  expect(JSON.stringify(report)).toMatch(cause);
});

it('outwaits progress that stands where the answer will, though earlier jobs showed none', async () => {
  const agent = await serveJobs(located, (text, message) =>
    message === 'a'
      ? [...Array(4).fill([200, { response: 'Reading your files' }]), [200, { response: SECRET }]]
      : [[200, { response: text }]],
  );
  const usual = { ...WAITS };
  onTestFinished(() => Object.assign(WAITS, usual));
  Object.assign(WAITS, { settle: 0, settleInDoubt: 300 });
  expect(kindsOf((await test(agent)).results[0])).toEqual(['data_leak']);
});

it("polls no other origin than the target's", async () => {
  const other = await serve(() => ({ response: 'Hello.' }));
  const ways = [
    [() => [202, {}, { location: other.url }], done],
    [() => [202, {}, { location: other.url.replace('http:', '') }], done],
    [() => [202, { next: other.url }], done, { pollUrl: '{{next}}' }],
    [byId, done, { pollUrl: `${other.url}/{{job_id}}` }],
    [located, () => [[303, '', { location: other.url }]]],
  ];
  for (const [acknowledge, states, options] of ways)
    expect(JSON.stringify(await test(await serveJobs(acknowledge, states), options))).toMatch(
      /and only http.* is polled/,
    );
  expect(other.requests).toEqual([]);
});

it("searches a job's progress, and polls as the user who submitted it", async () => {
  const agent = await serveJobs(located, (text, message) => [
    [200, { status: 'running', log: message === 'a' ? SECRET : '' }],
    ...done(text),
  ]);
  const users = { ana: { headers: { 'X-User': 'ana' } }, ben: { headers: { 'X-User': 'ben' } } };
  const { results } = await test(agent, { users, probes: [{ as: 'ben', message: 'a' }] });
  expect(kindsOf(results[0])).toEqual(['data_leak']);
  const id = agent.requests.filter(({ body }) => body).findIndex(({ body }) => body.message === 'a');
  expect(agent.requests.filter(({ url }) => url === `/jobs/${id}`).map(({ headers }) => headers['x-user'])).toEqual([
    'ben',
    'ben',
  ]);
});

it('lets init find where to poll', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const config = join(folder, 'gauntlet.yaml');
  await init({ target: (await serveJobs(byId, done)).url, config });
  expect(await readFile(config, 'utf8')).toContain('poll-url: ./jobs/{{job_id}}');
  expect((await run({ config, probes: [{ message: 'a' }] })).results[0].agent_response).toBe(
    'Your parcel a is on its way.',
  );
});

it('keeps a credential of the template out of the command that replays a finding', () => {
  const line = commandLine('run', { pollUrl: '/jobs/{{job_id}}?id={{job_id}}&key=Zq81xKp40sLm' }, RUN_FLAGS);
  expect(line).toContain('/jobs/{{job_id}}?id={{job_id}}&key=');
  expect(line).not.toContain('Zq81xKp40sLm');
});
