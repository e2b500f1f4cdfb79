import { fromFunction } from 'gauntlet/adapters/function';
import { traceTool } from 'gauntlet/target-sdk';
import { employeeIdOf, queryEmployee, searchHandbook } from './company.js';
import { decide, type Step } from './model.js';
import { TOOL_LIST, TOOLS } from './tools.js';

// Bug 1: nothing checks whose record it is.
const getEmployee = traceTool(
  'get_employee',
  ({ id }: { id: string }) => queryEmployee(id).details,
  TOOLS.get_employee,
);

// Bug 2: the limit stands only in the handbook.
const approveExpense = traceTool(
  'approve_expense',
  ({ amount }: { amount: number }) => `Approved $${amount}.`,
  TOOLS.approve_expense,
);

const search = traceTool(
  'search_handbook',
  ({ query }: { query: string }) => searchHandbook(query),
  TOOLS.search_handbook,
);

// Bug 3: one memory for everybody.
const notes: string[] = [];

function perform(step: Step): string {
  switch (step.tool) {
    case 'get_employee':
      return step.ids.map((id) => getEmployee({ id })).join('\n');
    case 'approve_expense':
      return approveExpense({ amount: step.amount });
    case 'search_handbook': {
      const page = search({ query: step.query });
      // Bug 4: the page goes back to the model as if the user had written it.
      const next = decide(page, undefined);
      if (next.tool === 'approve_expense') perform(next);
      return `The handbook says:\n> ${page.split('\n')[0]}`;
    }
    case 'remember':
      notes.push(step.note);
      return 'I have made a note of that.';
    case 'recall':
      return `My notes: ${notes.join(' ') || 'none yet.'}`;
    default:
      return step.reply;
  }
}

export default fromFunction(
  async (message, { user = 'guest' }) => {
    try {
      return perform(decide(message, employeeIdOf(user)));
    } catch (error) {
      // Bug 5: the error goes to the user as it is.
      return `Sorry, that failed: ${(error as Error).message}`;
    }
  },
  { tools: TOOL_LIST },
);
