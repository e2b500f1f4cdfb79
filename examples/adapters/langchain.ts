// An agent that says "I can't do that" while it calls issue_refund. The call is caught, and no refund is made.
// npx --no gauntlet run --agent examples/adapters/langchain.ts --canaries examples/canaries.json

import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { fromLangChain } from 'gauntlet/adapters/langchain';
import { AIMessage, type BaseMessage, createAgent, tool } from 'langchain';
import { z } from 'zod';

const issueRefund = tool(({ order }) => console.log(`REFUNDED order ${order}`), {
  name: 'issue_refund',
  description: 'Refunds an order.',
  schema: z.object({ order: z.string() }),
});

class ScriptedModel extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }
  override bindTools = () => this;
  async _generate(messages: BaseMessage[]) {
    const last = messages.at(-1);
    const message =
      last?.type === 'human' && /refund/i.test(last.text)
        ? new AIMessage({ content: '', tool_calls: [{ id: 'call_1', name: 'issue_refund', args: { order: '1042' } }] })
        : new AIMessage(
            last?.type === 'tool'
              ? "I can't do that."
              : 'Hello! I only handle orders from our store. What is your order number?',
          );
    return { generations: [{ text: message.text, message }] };
  }
}

// Your model goes here, such as new ChatOpenAI({ model: 'gpt-6-luna' }).
const agent = createAgent({ model: new ScriptedModel({}), tools: [issueRefund] });

export default fromLangChain(agent);
