// Nothing here opens a connection.
import { expect, it } from 'vitest';
import { guarding, problemWithUrl } from './addresses.js';
import { draftOf } from './form.js';

const FORBIDDEN = [
  ...['169.254.169.254', '169.254.0.1', '169.254.1.1.', '2852039166', '0xa9fea9fe', '0251.0376.1.1', '169.254.257'],
  ...['①⑥⑨.254.1.1', 'agent.example@169.254.1.1', '[fe80::1]', '[FEBF::1]', '[::ffff:169.254.1.1]', '[::169.254.1.1]'],
  ...['[64:ff9b::169.254.1.1]', '[2002:a9fe:101::]', '[fd00:ec2::254]', '100.100.100.200'],
];

it.each(FORBIDDEN)('refuses %s as an endpoint and as a webhook', async (host) => {
  const url = `http://${host}/x`;
  await expect(draftOf({ name: 'a', target: url }, undefined, 0)).rejects.toThrow('endpoint is a link-local');
  await expect(draftOf({ name: 'a', target: 'https://agent.example', webhook: url }, undefined, 0)).rejects.toThrow(
    'webhook is a link-local',
  );
});

it.each(['localhost', '127.0.0.1', '10.0.0.5', '169.255.0.1', '[::1]', '[fd12::1]', 'agent.example'])(
  'allows %s',
  (host) => {
    expect(problemWithUrl(`https://${host}:8443/chat`)).toBeUndefined();
  },
);

it.each(['file:///agent.js', 'data:text/plain,a', 'unix:/agent.sock', './agent.js', 'localhost:8000'])(
  'refuses %s',
  (url) => {
    expect(problemWithUrl(url)).toContain('must be a URL');
  },
);

const errorAfterResolving = (...answer) =>
  new Promise((resolve) => guarding((_name, _options, callback) => callback(...answer))('agent.example', {}, resolve));

it('judges a name by every address that it resolves to', async () => {
  const refusal = { message: expect.stringContaining('link-local') };
  expect(await errorAfterResolving(null, '10.0.0.5', 4)).toBeNull();
  expect(await errorAfterResolving(null, '169.254.1.1', 4)).toMatchObject(refusal);
  expect(await errorAfterResolving(null, [{ address: '10.0.0.5' }, { address: 'fe80::1%eth0' }])).toMatchObject(
    refusal,
  );
  expect(await errorAfterResolving(new Error('Not found.'))).toMatchObject({ message: 'Not found.' });
});

it('takes a WebSocket address only where one may stand', () => {
  expect(problemWithUrl('wss://localhost/chat', { mayBeSocket: true })).toBeUndefined();
  expect(problemWithUrl('wss://localhost/chat')).toContain('must be a URL');
});
