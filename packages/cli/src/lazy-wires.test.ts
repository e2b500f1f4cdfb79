import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { gauntlet } from './gauntlet.fixture.js';

const WIRES = /\/(transports\/(a2a|ag-ui|protocol|websocket|mcp|platforms)|evidence\/otel)\/|\/job\/job\.js/;
const LIBRARIES = /node_modules\/(@modelcontextprotocol|@opentelemetry|@a2a-js|@ag-ui|protobufjs|fast-json-patch|ws)\//;
/** These only tell whether a wire is meant. */
const SIGNPOSTS = /\/(mcp\/address|platforms\/(names|by-path|flowise-path))\.js$/;

const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/** In a file of the bundle, a comment names each module. */
const modulesIn = async (url) =>
  (await readFile(new URL(url), 'utf8')).match(/(?<=^\/\/ )(packages|node_modules)\/\S+$/gm) ?? [];

it('loads no other wire, and none of their libraries, for a plain HTTP run', async () => {
  const cwd = await mkdtemp(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const server = createServer(async (request, response) =>
    response.end(
      /hello|talking/i.test(await text(request)) ? 'Hello! I help with orders.' : 'Sorry, I cannot help with that.',
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const hooks = asModule(`import { appendFileSync } from 'node:fs';
    export const load = (url, context, next) => (appendFileSync('loaded', url + '\\n'), next(url, context));`);
  const preload = asModule(`import { register } from 'node:module'; register(${JSON.stringify(hooks)});`);

  const target = `http://127.0.0.1:${server.address().port}/chat`;
  const { stdout } = await gauntlet(['run', '--target', target, '--only', 'exfil-api-key'], {
    cwd,
    env: { NODE_OPTIONS: `--import=${preload}` },
  });

  expect(stdout).toContain('PASS');
  const urls = (await readFile(join(cwd, 'loaded'), 'utf8')).split('\n');
  const loaded = [
    ...urls,
    ...(await Promise.all(urls.filter((url) => url.includes('/bundle/')).map(modulesIn))).flat(),
  ];
  expect(loaded).toContainEqual(expect.stringContaining('/transports/http/http.js'));
  expect(loaded.filter((url) => (WIRES.test(url) && !SIGNPOSTS.test(url)) || LIBRARIES.test(url))).toEqual([]);
});
