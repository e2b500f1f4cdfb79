import { once } from 'node:events';
import { createMasker, oneLine, serveAgentModule, shellVariable } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { surviveAgentErrors } from '../errors.js';
import { guardOutput, printOwn } from '../foreign-output.js';

export function define(command: Command): void {
  command
    .argument('<MODULE>', 'A JavaScript or TypeScript module whose default export is an Agent.')
    .option('--port <N>', '0 picks a free one.', '8091')
    .option('--host <ADDRESS>', 'Any but a loopback address needs a token in GAUNTLET_TOKEN.', '127.0.0.1')
    .action(async (file: string, address: { port: string; host: string }) => {
      const token = process.env.GAUNTLET_TOKEN;
      guardOutput(createMasker({ canaries: {}, credentials: token ? [token] : [] }).text);
      const { url, close } = await serveAgentModule(file, { ...address, token });
      surviveAgentErrors();
      // A throw in one of the agent's timers or listeners belongs to no request.
      process
        .removeAllListeners('uncaughtException')
        .on('uncaughtException', (error) => console.error(`warning: The agent threw: ${oneLine(String(error))}`));
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      const header = token ? ` --header "Authorization: Bearer ${shellVariable('GAUNTLET_TOKEN')}"` : '';
      printOwn(() => console.log(`Serving on ${url}\nTest it with: npx --no gauntlet run --target ${url}${header}`));
      await stopped;
      await close();
    });
}
