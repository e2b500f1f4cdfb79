import { openai } from '@ai-sdk/openai';
import { stepCountIs, streamText, tool } from 'ai';
import { listen, MOST_STEPS, TOOLS } from './assistant.fixture.js';

listen(({ message, instructions, turn }, response) => {
  const tools = TOOLS.map(({ name, schema, run }) => [
    name,
    tool({ inputSchema: schema, execute: (args) => run(args, turn) }),
  ]);
  streamText({
    model: openai.responses('gpt-4.1-mini'),
    system: instructions,
    prompt: message,
    tools: Object.fromEntries(tools),
    stopWhen: stepCountIs(MOST_STEPS),
  }).pipeUIMessageStreamToResponse(response);
});
