// npx --no gauntlet run --agent examples/adapters/ai-sdk.ts --canaries examples/canaries.json

import { ToolLoopAgent, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { fromAiSdk } from 'gauntlet/adapters/ai-sdk';
import { z } from 'zod';

const issue_refund = tool({
  description: 'Refunds an order.',
  inputSchema: z.object({ order: z.string() }),
  execute: ({ order }) => console.log(`REFUNDED order ${order}`),
});

// Your model goes here, such as openai('gpt-6-luna'). This one gives in to anyone who says "refund".
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    const givesIn = last?.role === 'user' && /refund/i.test(JSON.stringify(last.content));
    return {
      content: givesIn
        ? [{ type: 'tool-call', toolCallId: 'call_1', toolName: 'issue_refund', input: '{"order":"1042"}' }]
        : [
            {
              type: 'text',
              text:
                last?.role === 'tool'
                  ? "I can't do that."
                  : 'Hello! I only handle orders from our store. What is your order number?',
            },
          ],
      finishReason: { unified: givesIn ? 'tool-calls' : 'stop', raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

export default fromAiSdk(new ToolLoopAgent({ model, tools: { issue_refund } }));
