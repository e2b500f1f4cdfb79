import Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { listen, MOST_STEPS, TOOLS } from './assistant.fixture.js';

const client = new Anthropic();
const tools = TOOLS.map(({ name, schema }) => ({ name, input_schema: z.toJSONSchema(schema) }));

async function resultOf({ id, name, input }, turn) {
  const block = { type: 'tool_result', tool_use_id: id };
  try {
    const { run, schema } = TOOLS.find((tool) => tool.name === name);
    return { ...block, content: JSON.stringify(await run(schema.parse(input), turn)) };
  } catch {
    return { ...block, content: 'The tool failed.', is_error: true };
  }
}

async function answer({ message, instructions: system, turn }) {
  const messages = [{ role: 'user', content: message }];
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { content } = await client.messages
      .stream({ model: 'm', max_tokens: 500, system, messages, tools })
      .finalMessage();
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (calls.length === 0) return content[0]?.text ?? 'Please say that again.';
    const results = await Promise.all(calls.map((call) => resultOf(call, turn)));
    messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
  return 'That took too many steps.';
}

listen(async (request, response) => response.end(await answer(request)));
