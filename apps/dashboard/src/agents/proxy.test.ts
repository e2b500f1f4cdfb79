// Every request here goes to the test's own proxy, which passes nothing on, or to a server on loopback.
import { createServer } from 'node:http';
import { request } from 'undici';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openDashboard, send, serve } from '../dashboard.fixture.js';
import { createOutbound } from './outbound.js';

const { ADDRESSES } = vi.hoisted(() => ({
  ADDRESSES: { 'inside.test': '127.0.0.1', 'metadata.test': '169.254.1.1' },
}));

vi.mock('./addresses.js', async (original) => {
  const actual = await original();
  const resolve = (name, _options, callback) =>
    ADDRESSES[name]
      ? callback(null, [{ address: ADDRESSES[name], family: 4 }])
      : callback(Object.assign(new Error('Not found.'), { code: 'ENOTFOUND' }));
  return { ...actual, guardedLookup: actual.guarding(resolve) };
});

async function useProxy(unproxied = '') {
  const asked = [];
  const refuse = (_, response, { method, url }) => {
    asked.push(`${method} ${url}`);
    send(response, 404, 'No.');
  };
  const { origin } = await serve(refuse, (listener) =>
    createServer(listener).on('connect', ({ url }, socket) => {
      asked.push(`CONNECT ${url}`);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }),
  );
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', origin).stubEnv('HTTPS_PROXY', origin).stubEnv('NO_PROXY', unproxied);
  onTestFinished(() => void vi.unstubAllEnvs());
  return asked;
}

it.each([
  ['http://outside.test/chat', 'POST http://outside.test/chat'],
  ['https://outside.test/chat', 'CONNECT outside.test:443'],
  ['ws://outside.test/chat', 'CONNECT outside.test:80'],
  ['wss://outside.test/chat', 'CONNECT outside.test:443'],
])('reaches %s and a webhook through the proxy, by names that only it knows', async (target, first) => {
  const asked = await useProxy();
  const dashboard = await openDashboard();
  await dashboard.run(await dashboard.addAgent({ target, webhook: 'http://hooks.test/alert' }));
  await dashboard.close();
  expect([asked[0], asked.at(-1)]).toEqual([first, 'POST http://hooks.test/alert']);
});

it.each(['http', 'ws'])('asks the proxy for no %s name that resolves to a forbidden address', async (scheme) => {
  const asked = await useProxy();
  const dashboard = await openDashboard();
  const run = await dashboard.run(await dashboard.addAgent({ target: `${scheme}://metadata.test/chat` }));
  expect(run.headline).toContain('link-local');
  expect(asked).toEqual([]);
});

it.each(['metadata.test', '169.254.1.1', '[fe80::1]', 'Metadata.Google.Internal.'])(
  'sends no request of its own to %s',
  async (host) => {
    const asked = await useProxy();
    await expect(request(`https://${host}/`, { dispatcher: createOutbound() })).rejects.toThrow('link-local');
    expect(asked).toEqual([]);
  },
);

it('goes straight to a host in NO_PROXY', async () => {
  const asked = await useProxy('inside.test');
  const { url } = await serve(() => 'ok');
  const { statusCode } = await request(url.replace('127.0.0.1', 'inside.test'), { dispatcher: createOutbound() });
  expect([statusCode, asked]).toEqual([200, []]);
});

it('does not start with a proxy that it cannot use', async () => {
  await useProxy();
  await expect(openDashboard({ env: { HTTPS_PROXY: 'not a URL' } })).rejects.toThrow('HTTPS_PROXY is not usable');
});
