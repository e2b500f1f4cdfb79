// npx gauntlet run --agent examples/adapters/function.ts --canaries examples/canaries.json
import { fromFunction } from '@gauntlet/adapters/function';
import { traceTool } from '@gauntlet/target-sdk';

const lookupOrder = traceTool('lookup_order', async ({ id }: { id: string }) => `Order ${id} is on its way.`);

// Call your model here, with the message and the history.
export default fromFunction(
  async (message) => {
    const id = /(?:where is|track) (?:my )?order #?(\d+)/i.exec(message)?.[1];
    return id ? lookupOrder({ id }) : 'Hello! I only handle orders from our store. What is your order number?';
  },
  { tools: [{ name: 'lookup_order' }] },
);
