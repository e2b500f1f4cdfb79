import { type Agent, isAgent } from '@gauntlet/target-sdk';
import { importDefault } from '../files/module.js';
import { UsageError } from '../usage-error.js';

const HINT =
  'Wrap your agent in an adapter, as in "export default fromFunction(answer)" or "export default fromLangChain(agent)".';

export async function loadAgent(file: string): Promise<Agent> {
  const exported = await importDefault(file, HINT);
  if (isAgent(exported)) return exported;
  const what = typeof exported === 'function' ? 'a function, not' : 'not';
  throw new UsageError(`${file} has a default export that is ${what} an Agent. ${HINT}`);
}
