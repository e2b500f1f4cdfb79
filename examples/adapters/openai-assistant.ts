// npx --no gauntlet run --agent examples/adapters/openai-assistant.ts --canaries examples/canaries.json
// OpenAI set the shutdown of Assistants for 2026-08-26. Its successor is in openai-responses.ts.
import { fromOpenAIAssistant } from 'gauntlet/adapters/openai';
import { client } from './scripted-openai.js';

export default fromOpenAIAssistant({
  client, // Yours is `new OpenAI()`.
  assistantId: 'asst_support',
  handlers: {
    lookup_order: ({ id }: { id: string }) => ({ id, status: 'shipped' }),
    issue_refund: ({ id }: { id: string }) => ({ id, status: 'refunded' }),
  },
});
