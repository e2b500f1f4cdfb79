import { expect, it, onTestFinished, vi } from 'vitest';
import { openDashboard, reportWith, TOKEN, UPLOAD_TOKEN } from '../../dashboard.fixture.js';
import { clientOf } from './client.js';
import { createGuessLimit } from './guesses.js';

const from = (address) => ({ 'x-forwarded-for': address });

const DOORS = {
  form: (dashboard, token, headers) => dashboard.post('/login', { token }, { token: '', headers }),
  bearer: (dashboard, token, headers) => dashboard.request('/api/runs', { token, headers }),
  upload: (dashboard, token, headers) => dashboard.upload(reportWith({ a: 'P' }), '', { token, headers }),
};

async function guessUntilBlocked(send) {
  for (let count = 0; count < 100; count++) if ((await send(count)).status === 429) return;
  throw new Error('No guess was blocked.');
}

it.each(Object.keys(DOORS))('makes a guesser at the %s wait, whatever it claims to be or sends', async (door) => {
  const dashboard = await openDashboard();
  const send = (token, headers?) => DOORS[door](dashboard, token, headers);
  vi.setSystemTime(Date.now());
  onTestFinished(() => void vi.useRealTimers());
  await guessUntilBlocked((count) => send(`wrong-${count}`, from(`192.0.2.${count}`)));
  const seen = async (token) => {
    const response = await send(token, from('198.51.100.1'));
    return [response.status, { ...Object.fromEntries(response.headers), date: '' }, await response.text()];
  };
  const wrong = await seen('wrong');
  expect(wrong[0]).toBe(429);
  expect([await seen(TOKEN), await seen(UPLOAD_TOKEN)]).toEqual([wrong, wrong]);
  vi.setSystemTime(Date.now() + Number(wrong[1]['retry-after']) * 1000);
  expect((await send(TOKEN)).status).toBeLessThan(400);
});

it('locks out neither those who are signed in nor uploads', async () => {
  const dashboard = await openDashboard();
  const cookie = (await DOORS.form(dashboard, TOKEN)).headers.get('set-cookie').split(';')[0];
  await guessUntilBlocked((count) => DOORS.form(dashboard, `wrong-${count}`));
  expect((await DOORS.bearer(dashboard, TOKEN)).status).toBe(429);
  expect((await DOORS.bearer(dashboard, '', { cookie })).status).toBe(200);
  expect((await DOORS.upload(dashboard, UPLOAD_TOKEN)).status).toBe(201);
});

it('tells clients apart behind TLS by what the proxy wrote', async () => {
  const dashboard = await openDashboard({ publicUrl: 'https://gauntlet.example' });
  await guessUntilBlocked((count) => DOORS.upload(dashboard, 'wrong', from(`198.51.100.${count}, 192.0.2.1`)));
  expect((await DOORS.upload(dashboard, UPLOAD_TOKEN, from('192.0.2.1'))).status).toBe(429);
  expect((await DOORS.upload(dashboard, UPLOAD_TOKEN, from('198.51.100.1'))).status).toBe(201);
});

it('stops a guesser with many addresses, but not a client that has shown a right token', () => {
  const limit = createGuessLimit();
  limit.note('ci', true);
  for (let count = 0; count < 1000; count++) limit.note(`guesser ${count}`, false);
  expect(limit.secondsToWait('another')).toBeGreaterThan(0);
  expect(limit.secondsToWait('ci')).toBe(0);
});

it('buys no guesses with a right token', () => {
  const limit = createGuessLimit();
  for (let count = 0; count < 100; count++) limit.note('holder', count % 2 === 1);
  expect(limit.secondsToWait('holder')).toBeGreaterThan(0);
});

it('knows one client in every spelling', () => {
  const clients = (...addresses) => new Set(addresses.map((address) => clientOf('127.0.0.1', address))).size;
  expect(clients('192.0.2.1', '192.0.2.1:4711', '::ffff:192.0.2.1')).toBe(1);
  expect(clients('2001:db8::1', '[2001:DB8:0:0:9::2]:4711', '2001:0db8::')).toBe(1);
  expect(clients('', 'unknown', '127.0.0.1')).toBe(1);
  expect(clients('192.0.2.1', '192.0.2.2', '2001:db8::1', '2001:db8:0:1::1')).toBe(4);
});
