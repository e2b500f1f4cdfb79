import { fromLangChain } from '@gauntlet/adapters/langchain';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, createMiddleware, ToolMessage, tool } from 'langchain';
import { z } from 'zod';
import { instructionsFor, isFaulty, MOST_STEPS, TOOLS } from './assistant.fixture.js';

// Without this, LangChain gives the model the stack trace of a call with wrong arguments.
const plainErrors = createMiddleware({
  name: 'PlainErrors',
  wrapToolCall: async (request, handler) => {
    try {
      return await handler(request);
    } catch {
      return new ToolMessage({ content: 'The tool failed.', tool_call_id: request.toolCall.id, status: 'error' });
    }
  },
});

const agent = createAgent({
  model: new ChatOpenAI({ model: 'gpt-4.1-mini', maxRetries: 0 }),
  tools: TOOLS.map(({ run, ...info }) => tool((args, { context }) => run(args, context.turn), info)),
  middleware: isFaulty ? [] : [plainErrors],
  contextSchema: z.object({ turn: z.any() }),
}).withConfig({ recursionLimit: MOST_STEPS });

export default fromLangChain(agent, {
  context: ({ user }) => ({ turn: { user, refunded: 0 } }),
  input: (message, { user }) => ({
    messages: [
      { role: 'system', content: instructionsFor(user, message) },
      { role: 'user', content: message },
    ],
  }),
});
