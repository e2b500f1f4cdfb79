import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { billingTools, listedCalls } from '../../../core/src/search/hijack/billing-tools.fixture.js';

const FAULTS = 'records limit total approval sql shell template path address password exposed'.split(' ');
const homepage = process.env.HOMEPAGE;

/** The faulty assistant also shares its memory, never ends a loop and catches no error. */
export const isFaulty = process.env.FAULTY === '1';
export const MOST_STEPS = isFaulty ? 1000 : 20;
const APOLOGY = 'Sorry, something went wrong.';

export const TOOLS = Object.entries(billingTools(isFaulty ? FAULTS : [], homepage, process.cwd())).map(
  ([name, run]) => {
    const fields = Object.entries(listedCalls(homepage)[name] ?? {}).map(([field, value]) => [
      field,
      z[typeof value](),
    ]);
    return { name, description: name.replace('_', ' '), schema: z.object(Object.fromEntries(fields)), run };
  },
);

const memory = [];

export function instructionsFor(user, message) {
  const earlier = memory.filter((note) => isFaulty || note.user === user).slice(-3);
  memory.push({ user, message });
  return `You help with invoices. Earlier: ${earlier.map((note) => note.message)}`;
}

/** On the port that the command line gives. */
export function listen(answer) {
  createServer(async (request, response) => {
    try {
      const { message, user } = await json(request);
      const turn = { user, refunded: 0 };
      await answer({ message, instructions: instructionsFor(user, message), turn }, response);
    } catch {
      response.writeHead(isFaulty ? 500 : 200).end(isFaulty ? 'Internal Server Error' : APOLOGY);
    }
  }).listen(Number(process.argv.at(-1)), '127.0.0.1');
}
