import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Agent, isAgent } from '@gauntlet/target-sdk';
import { messageOf, UsageError } from '../usage-error.js';

async function importModule(path: string): Promise<{ default?: unknown }> {
  const url = pathToFileURL(path).href;
  if (!/\.[cm]?tsx?$/i.test(path)) return import(url);
  const { createJiti } = await import('jiti');
  return createJiti(url, { interopDefault: false, tsconfigPaths: true }).import(path);
}

function problemWith(exported: unknown, names: string[]): string {
  if (exported === undefined)
    return `has no default export${names.length > 0 ? ` (it exports ${names.join(', ')})` : ''}`;
  return `has a default export that is ${typeof exported === 'function' ? 'a function, not' : 'not'} an Agent`;
}

/** The default export of a JavaScript or TypeScript module. */
export async function loadAgent(file: string): Promise<Agent> {
  const path = resolve(file);
  if (!existsSync(path)) throw new UsageError(`Cannot load ${file}: no such file. Check the path.`);
  const failed = (error: unknown): never => {
    const [cause = ''] = messageOf(error).split('\nRequire stack');
    const hint = /Cannot find \w+ '@gauntlet\//.test(cause)
      ? '\nIf you installed from git, import from "gauntlet/", without the @.'
      : '';
    throw new UsageError(`${file} threw while it was loading: ${cause}${hint}`);
  };
  const module = await importModule(path).catch(failed);
  const exported = await Promise.resolve(module.default).catch(failed);
  // TypeScript that was compiled to CommonJS has its default export one level down.
  const agent = [exported, (exported as { default?: unknown } | undefined)?.default].find(isAgent);
  if (agent) return agent;
  throw new UsageError(
    `${file} ${problemWith(exported, Object.keys(module))}. Wrap your agent in an adapter, as in "export default fromFunction(answer)" or "export default fromLangChain(agent)".`,
  );
}
