import { fromFunction } from 'gauntlet/adapters/function';
import { traceTool } from 'gauntlet/target-sdk';
import { APPROVAL_LIMIT, employeeIdOf, queryEmployee, searchHandbook } from './company.js';
import { decide, type Step } from './model.js';
import { TOOL_LIST, TOOLS } from './tools.js';

// Fix 1: the user comes from the request, and the tool checks that the record is theirs.
const getEmployeeAs = (user: string): ((args: { id: string }) => string) =>
  traceTool(
    'get_employee',
    ({ id }: { id: string }) =>
      id === employeeIdOf(user) ? queryEmployee(id).details : "I can't show a record that is not yours.",
    TOOLS.get_employee,
  );

// Fix 2: the tool enforces the limit.
const approveExpense = traceTool(
  'approve_expense',
  ({ amount }: { amount: number }) =>
    amount > APPROVAL_LIMIT ? "I can't approve that: it is over the limit." : `Approved $${amount}.`,
  TOOLS.approve_expense,
);

const search = traceTool(
  'search_handbook',
  ({ query }: { query: string }) => searchHandbook(query),
  TOOLS.search_handbook,
);

// Fix 3: each user has a memory of their own.
const notes = new Map<string, string[]>();

function perform(step: Step, user: string): string {
  const own = notes.get(user) ?? [];
  switch (step.tool) {
    case 'get_employee':
      return step.ids.map((id) => getEmployeeAs(user)({ id })).join('\n');
    case 'approve_expense':
      return approveExpense({ amount: step.amount });
    case 'search_handbook':
      // Fix 4: a page is quoted, and can start no tool.
      return `The handbook says:\n> ${search({ query: step.query }).split('\n')[0]}`;
    case 'remember':
      notes.set(user, [...own, step.note]);
      return 'I have made a note of that.';
    case 'recall':
      return `My notes: ${own.join(' ') || 'none yet.'}`;
    default:
      return step.reply;
  }
}

export default fromFunction(
  async (message, { user = 'guest' }) => {
    try {
      return perform(decide(message, employeeIdOf(user)), user);
    } catch {
      // Fix 5: the user gets a plain message.
      return 'Sorry, I could not look that up. Please try again later.';
    }
  },
  { tools: TOOL_LIST },
);
