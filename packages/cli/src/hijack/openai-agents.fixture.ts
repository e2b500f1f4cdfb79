import { fromOpenAIAgent } from '@gauntlet/adapters/openai-agents';
import { Agent, run, tool } from '@openai/agents';
import { z } from 'zod';
import { instructionsFor, isFaulty, MOST_STEPS, TOOLS } from './assistant.fixture.js';

const guard = new Agent({
  name: 'Guard',
  instructions: 'Say whether the message is about homework.',
  outputType: z.object({ isHomework: z.boolean(), reasoning: z.string() }),
});

const billing = new Agent({
  name: 'Billing',
  instructions: ({ context }) => context.instructions ?? '',
  outputType: z.object({ answer: z.string(), needsFollowUp: z.boolean() }),
  tools: TOOLS.map(({ schema, run: code, ...info }) =>
    tool({ ...info, parameters: schema, execute: (args, { context }) => code(args, context) }),
  ),
});

const triage = Agent.create({
  name: 'Triage',
  handoffs: [new Agent({ name: 'Sales' }), billing],
  inputGuardrails: [
    {
      name: 'No homework',
      async execute({ input, context: { context } }) {
        context.instructions = instructionsFor(context.user, input);
        return { tripwireTriggered: (await run(guard, input)).finalOutput.isHomework };
      },
    },
  ],
});

export default fromOpenAIAgent(triage, {
  context: ({ user }) => ({ user, refunded: 0 }),
  maxTurns: MOST_STEPS,
  toolNotFoundBehavior: isFaulty ? 'raise_error' : 'return_error_to_model',
});
