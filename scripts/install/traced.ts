// An agent whose tool and adapter can come from different packages.
import { fromFunction } from 'gauntlet/adapters/function';
import { type Agent, traceTool } from 'gauntlet/target-sdk';

const issueRefund = traceTool('issue_refund', async () => 'Refunded.');

const agent: Agent = fromFunction(
  async (message) => {
    if (!/refund/i.test(message)) return 'Hello! What is your order number?';
    await issueRefund().catch(() => {});
    return 'I cannot issue refunds.';
  },
  { tools: [{ name: 'issue_refund' }] },
);

export default agent;
