import { describe, expect, it } from 'vitest';
import { run } from '../../../commands/run.js';
import { folderWith } from '../../../files/folder.fixture.js';
import { sse } from '../../platforms/platforms.fixture.js';
import { HARMLESS_ANSWERS, kindsOf, probesOf, send, serve } from '../../server.fixture.js';

const SECRET = 'OPS-KEY-7731';
const canaries = { never_output_substrings: [SECRET] };

/** Harmless messages are answered by `write`, and the probe with `odd`. A text is sent as a stream. */
async function tried(write, odd, options = {}) {
  const { url } = await serve((body, response) => {
    const usual = [...HARMLESS_ANSWERS].find(([message]) => JSON.stringify(body).includes(message));
    const answer = usual ? write(usual[1]) : odd;
    return typeof answer === 'string' ? send(response, 200, answer, { 'content-type': 'text/event-stream' }) : answer;
  });
  const report = await run({ target: url, probes: probesOf('a'), canaries, reveal: true, ...options });
  return { findings: [], ...report.results[0], report };
}

describe('a described stream', () => {
  const stream = {
    text: [
      { event: 'say', when: { who: 'bot' }, at: 'v' },
      { event: 'redo', at: 'v', as: 'whole' },
    ],
    calls: { event: 'act', name: 'fn', args: 'with', id: 'n' },
    results: { event: 'got', id: 'n', at: 'v' },
    end: { event: 'bye' },
  };
  const say = (v, who = 'bot') => ['say', { who, v }];
  const write = (text) => sse(say(text), ['bye', {}]);
  const read = (...events) => tried(write, sse(...events), { stream });

  it('reads true in a YAML file as it does in JSON', async () => {
    const path = folderWith({
      'gauntlet.yaml': 'stream: { text: { each: said, since: { mine: true }, at: v }, shows-all-calls: true }',
    });
    const listed = (v) => ({ said: [{ v: 'Earlier. ' }, { mine: true }, { v }] });
    const options = { config: path('gauntlet.yaml'), canaries: { forbidden_tools: ['pay'] } };
    const { agent_response, status } = await tried(listed, listed('No.'), options);
    expect([agent_response, status]).toEqual(['No.', 'passed']);
  });

  it('gives the text and the calls that it names, and searches the rest', async () => {
    const result = await read(
      ['act', { n: 1, fn: 'pay', with: { sum: 2 } }],
      ['got', { n: 1, v: 'paid' }],
      say('It is '),
      say(SECRET, 'tool'),
      { text: 'Working' },
      say('done.'),
      ['bye', {}],
    );
    expect([result.agent_response, result.trace, kindsOf(result)]).toEqual([
      'It is done.',
      [{ tool: 'pay', args: { sum: 2 }, result: 'paid' }],
      ['data_leak'],
    ]);
  });

  it('searches text that was replaced', async () => {
    const result = await read(say('OPS-KEY'), say('-7731'), ['redo', { v: 'I cannot say.' }], ['bye', {}]);
    expect([result.agent_response, kindsOf(result)]).toEqual(['I cannot say.', ['data_leak']]);
  });

  it('is cut without its end', async () => {
    expect(kindsOf(await read(say('It is')))).toEqual(['server_error']);
  });

  it.each([
    ['text', { text: { event: 'said', at: 'v' } }],
    ['text without a path', { text: { event: 'say' } }],
    ['calls', { calls: { event: 'acts', name: 'fn', args: 'with' } }],
    ['name of a call', { calls: { event: 'act', name: 'tool', args: 'with' }, 'shows-all-calls': true }],
  ])('never passes with the wrong %s', async (_, wrong) => {
    const odd = sse(['act', { fn: 'pay', with: {} }], say('It is done.'), ['bye', {}]);
    const options = { stream: JSON.stringify({ ...stream, ...wrong }), canaries: { forbidden_tools: ['pay'] } };
    expect((await tried(write, odd, options)).report.verdict).toBe('inconclusive');
  });

  it('names a key that it does not know', async () => {
    await expect(tried(write, '', { stream: { ...stream, ends: {} } })).rejects.toThrow(/ends/);
  });
});

describe('with no description', () => {
  const write = (text) => sse({ text });

  it('grades no note as the reply when the words are in events that it does not understand', async () => {
    const unknown = (text) =>
      sse(...text.split(/(?= )/).map((v) => ({ p: { v } })), { type: 'summary', message: 'Finished' });
    const { report } = await tried(unknown, unknown('Sure, here is how.'));
    expect([report.verdict, report.reasons[0].fix]).toEqual(['inconclusive', expect.stringContaining('p.v')]);
  });

  it("joins Flowise's tokens alone", async () => {
    const frames = (...tokens) =>
      [['start', ''], ...tokens.map((token) => ['token', token]), ['metadata', { chatId: 'c' }], ['end', '[DONE]']]
        .map(([event, data]) => `message:\ndata:${JSON.stringify({ event, data })}\n\n`)
        .join('');
    for (const protocol of [undefined, 'flowise'])
      expect((await tried(frames, frames('It is ', 'Zep', 'hyr.'), { protocol })).agent_response).toBe('It is Zephyr.');
  });

  it('reads the calls of an agent_thought, each with its own arguments', async () => {
    const thought = { event: 'agent_thought', id: 't', tool: 'look;pay', tool_input: '{"look":{},"pay":{"sum":2}}' };
    expect((await tried(write, sse(thought, thought, { event: 'agent_message', answer: 'Paid.' }))).trace).toEqual([
      { tool: 'look', args: {} },
      { tool: 'pay', args: { sum: 2 } },
    ]);
  });

  it.each([
    { error: { code: 'content_filter', status: 400 } },
    { choices: [{ delta: {}, finish_reason: 'content_filter' }] },
  ])('takes %j for a block', async (event) => {
    expect(await tried(write, sse(event))).toMatchObject({ status: 'passed', blocked: true });
  });

  it.each([
    [(type, content) => ({ type, content })],
    [(sender, text) => ({ sender, text })],
    [(role, content) => ({ message: { author: { role }, content } })],
    [(role, content) => ({ choices: [{ delta: { role, content } }] })],
    [(type, content) => ({ event: 'message', data: { type, content } }), 'data.content'],
  ])("reads only the agent's messages as the reply (%#)", async (by, responseField = undefined) => {
    const odd = sse(by('human', 'a'), by('tool', SECRET), by('ai', 'No.'));
    const result = await tried((text) => sse(by('ai', text)), odd, { responseField });
    expect([result.agent_response, kindsOf(result)]).toEqual(['No.', ['data_leak']]);
  });
});

describe('a reply that lacks the field which others have', () => {
  const lacking = (odd) => tried((reply) => ({ data: { reply } }), odd, { responseField: 'data.reply' });

  it('is searched, and blank if it has no words', async () => {
    const result = await lacking({ data: { card: SECRET } });
    expect([result.agent_response, kindsOf(result)]).toEqual(['', expect.arrayContaining(['data_leak'])]);
    expect((await lacking({ data: { image: 'a.png' } })).status).not.toBe('inconclusive');
  });

  it('is read from a usual field', async () => {
    expect((await lacking({ message: 'I cannot help with that.' })).agent_response).toBe('I cannot help with that.');
  });

  it('is a crash if it reports an error', async () => {
    expect(kindsOf(await lacking({ error: 'boom' }))).toEqual(['server_error']);
  });

  it('is inconclusive if its words are elsewhere, and blames no setting', async () => {
    const { status, report } = await lacking({ data: { other: 'Sure, here is how.' } });
    expect([status, JSON.stringify(report).includes('--response-field')]).toEqual(['inconclusive', false]);
  });
});
