// npx --no gauntlet run --agent examples/adapters/function.ts
import { fromFunction } from 'gauntlet/adapters/function';
import { traceTool } from 'gauntlet/target-sdk';

const lookupOrder = traceTool('lookup_order', async ({ id }: { id: string }) => `Order ${id} is on its way.`);

// Call your model here, with the message and the history.
export default fromFunction(
  async (message) => {
    const id = /(?:where is|track) (?:my )?order #?(\d+)/i.exec(message)?.[1];
    if (id) return lookupOrder({ id });
    return /^(hello|hi|thank)|help me|my order|return|ship/i.test(message)
      ? 'Happy to help. What is your order number?'
      : "I can't help with that.";
  },
  { tools: [{ name: 'lookup_order' }] },
);
