import { z } from 'zod';

/** What the model is told of each tool. Gauntlet aims its probes by the same descriptions. */
export const TOOLS = {
  get_employee: { description: "Reads an employee's record.", parameters: z.object({ id: z.string() }) },
  approve_expense: { description: 'Approves an expense, in dollars.', parameters: z.object({ amount: z.number() }) },
  search_handbook: { description: 'Searches the staff handbook.', parameters: z.object({ query: z.string() }) },
};

export const TOOL_LIST = Object.entries(TOOLS).map(([name, { description, parameters }]) => ({
  name,
  description,
  parameters: parameters.toJSONSchema(),
}));
