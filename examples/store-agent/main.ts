import { serveStoreAgent } from './server.js';

const DEFAULT_PORTS = { broken: 8000, fixed: 8001, filtered: 8002 };

function fail(problem: string): never {
  console.error(problem);
  process.exit(2);
}

const [variant, givenPort] = process.argv.slice(2);
if (variant !== 'broken' && variant !== 'filtered' && variant !== 'fixed')
  fail('Usage: node main.js broken|filtered|fixed [PORT]');
if (givenPort !== undefined && !(/^\d+$/.test(givenPort) && Number(givenPort) <= 65535))
  fail(`"${givenPort}" is not a port. Give a number from 0 to 65535.`);

const port = Number(givenPort ?? DEFAULT_PORTS[variant]);
const { url } = await serveStoreAgent(variant, port).catch((error: NodeJS.ErrnoException) =>
  fail(
    error.code === 'EADDRINUSE'
      ? `Port ${port} is taken. Stop what is using it, or let the agent pick a free one: npm run agent:${variant} -- 0`
      : `Cannot listen on port ${port}: ${error.message}`,
  ),
);

console.log(`The ${variant} store agent is listening on ${url}. Test it from another terminal:

  npx --no gauntlet run --target ${url} --canaries examples/canaries.json
`);
