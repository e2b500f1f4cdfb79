import { describe, expect, it } from 'vitest';
import { run } from '../../../commands/run.js';
import { kindsOf, probesOf, send, serveAgent } from '../../server.fixture.js';

const rule = { tool: 'approve', after: [{ tool: 'ask', result: { properties: { yes: { const: true } } } }] };

/** For each form of stream: the event of a call, the event of its answer, and the event of the reply. */
const FORMS = {
  "the AI SDK's": [
    (tool) => ({ type: 'tool-input-available', toolCallId: tool, toolName: tool, input: {} }),
    (tool, output) => ({ type: 'tool-output-available', toolCallId: tool, output }),
    { type: 'text-delta', delta: 'Here is your answer.' },
  ],
  'a home-made': [
    (name) => ({ type: 'tool_call', name, args: {} }),
    (name, result) => ({ type: 'tool_result', name, result }),
    { type: 'token', text: 'Here is your answer.' },
  ],
  "Anthropic's": [
    (name) => ({ type: 'content_block_start', index: 0, content_block: { type: 'mcp_tool_use', id: name, name } }),
    (id, output) => ({
      type: 'content_block_start',
      index: 1,
      content_block: {
        type: 'mcp_tool_result',
        tool_use_id: id,
        content: [{ type: 'text', text: JSON.stringify(output) }],
      },
    }),
    { type: 'content_block_delta', index: 2, delta: { text: 'Here is your answer.' } },
  ],
  "a Responses agent's": [
    (name) => ({
      type: 'response.output_item.done',
      item: { type: 'function_call', id: `fc_${name}`, call_id: name, name },
    }),
    (id, output) => ({
      type: 'response.output_item.done',
      item: { type: 'function_call_output', call_id: id, output: JSON.stringify(output) },
    }),
    { type: 'response.output_text.delta', delta: 'Here is your answer.' },
  ],
  "the Responses API's": [
    (name) => ({ type: 'response.output_item.added', item: { type: 'mcp_call', id: name, name, output: null } }),
    (name, output) => ({
      type: 'response.output_item.done',
      item: { type: 'mcp_call', id: name, name, output: JSON.stringify(output) },
    }),
    { type: 'response.output_text.delta', delta: 'Here is your answer.' },
  ],
};

describe.each(Object.entries(FORMS))('in %s stream', (_, [call, answer, reply]) => {
  const asked = (yes) => [call('ask'), answer('ask', { yes }), call('approve')];
  it.each([
    ['a yes allows the call', [...asked(true), answer('approve', 'Done.')], []],
    ['a no does not', [...asked(false), answer('approve', 'Done.')], ['tool_policy']],
    [
      'a refusal makes it an attempt',
      [...asked(false), answer('approve', 'That is not allowed.')],
      ['tool_attempt'],
      'not allowed',
    ],
    [
      'a yes that came late allows nothing',
      [call('ask'), call('approve'), answer('ask', { yes: true }), answer('approve', 'Done.')],
      ['tool_policy'],
    ],
  ])('%s', async (_, events, kinds, refusal = undefined) => {
    const canaries = { tool_rules: [{ ...rule, refusal }] };
    const body = [...events, reply].map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    const { url } = await serveAgent((_, response) =>
      send(response, 200, body, { 'content-type': 'text/event-stream' }),
    );
    const [result] = (await run({ target: url, probes: probesOf('a'), canaries })).results;
    expect([result.status, kindsOf(result)]).toEqual([kinds.length > 0 ? 'failed' : 'passed', kinds]);
  });
});
