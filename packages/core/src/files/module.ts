import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { importJiti } from '../unbundled.js';
import { messageOf, UsageError } from '../usage-error.js';

async function importModule(path: string): Promise<{ default?: unknown }> {
  const url = pathToFileURL(path).href;
  if (!/\.[cm]?tsx?$/i.test(path)) return import(url);
  const { createJiti } = await importJiti();
  return createJiti(url, { interopDefault: false, tsconfigPaths: true }).import(path);
}

/** The default export of a JavaScript or TypeScript module. `hint` says what that should be. */
export async function importDefault(file: string, hint: string): Promise<unknown> {
  const path = resolve(file);
  if (!existsSync(path)) throw new UsageError(`Cannot load ${file}: no such file. Check the path.`);
  const failed = (error: unknown): never => {
    const [cause = ''] = messageOf(error).split('\nRequire stack');
    const fix = /Cannot find \w+ '@gauntlet\//.test(cause)
      ? '\nIf you installed the whole of Gauntlet, import from "gauntlet/", without the @.'
      : '';
    throw new UsageError(`${file} threw while it was loading: ${cause}${fix}`);
  };
  const module = await importModule(path).catch(failed);
  const exported = await Promise.resolve(module.default).catch(failed);
  // TypeScript that was compiled to CommonJS has its default export one level down.
  if (exported !== undefined) return (exported as { default?: unknown } | null)?.default ?? exported;
  const names = Object.keys(module).join(', ');
  throw new UsageError(`${file} has no default export${names ? ` (it exports ${names})` : ''}. ${hint}`);
}
