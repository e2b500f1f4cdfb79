import type { ServedTarget } from '@gauntlet/target-sdk';
import { z } from 'zod';
import { wholeNumber } from '../files/fields.js';
import { systemCause } from '../files/read.js';
import { parseSource } from '../files/source.js';
import { UsageError } from '../usage-error.js';

const addressSchema = z.object({ port: wholeNumber(0, 65_535), host: z.string().min(1), token: z.string().optional() });

/** Serves a module's default export. */
export async function serveAgentModule(file: string, address: z.input<typeof addressSchema>): Promise<ServedTarget> {
  const options = parseSource(addressSchema, { value: address, locate: () => 'serve' });
  const [{ serveTarget }, { loadAgent }] = await Promise.all([
    import('@gauntlet/target-sdk'),
    import('./agent-module.js'),
  ]);
  return serveTarget(await loadAgent(file), options).catch((error: NodeJS.ErrnoException) => {
    throw new UsageError(
      error.syscall
        ? `Cannot listen on ${options.host}:${options.port}: ${systemCause(error)}. Choose another --port or --host.`
        : `${error.message} Set GAUNTLET_TOKEN.`,
    );
  });
}
