import { expect, it, onTestFinished, vi } from 'vitest';
import { openDashboard, reportWith, TOKEN, UPLOAD_TOKEN } from '../../dashboard.fixture.js';
import { createApp } from '../app.js';

const OPEN = ['GET /healthz', 'GET /login', 'POST /login', 'GET /assets/style.css', 'GET /favicon.ico'];

/** Taken from the app, so that a new route is checked too. */
const GUARDED = [
  ...new Set(createApp({}, { token: TOKEN }).routes.map(({ method, path }) => `${method} ${path.replace(':id', '1')}`)),
].filter((route) => !route.startsWith('ALL') && !OPEN.includes(route));

async function answers(dashboard, routes, init) {
  const answerTo = async (route) => {
    const [method, path] = route.split(' ');
    const { status, headers } = await dashboard.request(path, { method, ...init });
    return [route, headers.get('location')?.startsWith('/login') ? 'login' : status];
  };
  return Object.fromEntries(await Promise.all(routes.map(answerTo)));
}

const all = (routes, answer) => Object.fromEntries(routes.map((route) => [route, answer(route)]));

const signIn = (dashboard, form = {}, headers = {}) =>
  dashboard.post('/login', { token: TOKEN, ...form }, { token: '', headers });

const cookieOf = ({ headers }) => headers.get('set-cookie').split(';')[0];

it('guards every route but the health check and the login', async () => {
  const dashboard = await openDashboard();
  await dashboard.upload(reportWith({ a: 'F' }));
  const routes = [...GUARDED, 'GET /elsewhere', 'DELETE /api/runs/1'];
  const anonymous = all(routes, (route) => (route.includes(' /api/') ? 401 : 'login'));
  expect(GUARDED).toEqual(expect.arrayContaining(['GET /', 'POST /agents/1/delete', 'GET /api/runs/1/report']));
  expect(await answers(dashboard, routes, { token: '' })).toEqual(anonymous);
  expect(await answers(dashboard, routes, { token: '', headers: { cookie: `gauntlet_session=${TOKEN}` } })).toEqual(
    anonymous,
  );
  onTestFinished(() => void vi.useRealTimers());
  for (const route of routes) {
    // Slowly enough for the limit on wrong tokens.
    vi.setSystemTime(Date.now() + 60_000);
    expect(await answers(dashboard, [route], { token: `${TOKEN}x` })).toEqual({ [route]: 401 });
  }
  expect((await dashboard.request('/healthz', { token: '' })).status).toBe(200);
});

it('lets the upload token upload, and nothing else', async () => {
  const dashboard = await openDashboard();
  const others = GUARDED.filter((route) => route !== 'POST /api/runs');
  expect((await dashboard.upload(reportWith({ a: 'P' }), '', { token: UPLOAD_TOKEN })).status).toBe(201);
  expect(await answers(dashboard, others, { token: UPLOAD_TOKEN })).toEqual(all(others, () => 403));
  expect((await signIn(dashboard, { token: UPLOAD_TOKEN })).status).toBe(401);
});

it('gives a session that scripts cannot read, and that ends at sign-out or after a week', async () => {
  const dashboard = await openDashboard();
  const statusWith = async (cookie) =>
    (await dashboard.request('/api/runs', { token: '', headers: { cookie } })).status;
  expect((await signIn(dashboard, { token: '' })).headers.has('set-cookie')).toBe(false);
  const [first, second] = [await signIn(dashboard), await signIn(dashboard)];
  expect(first.headers.get('set-cookie')).toMatch(/; HttpOnly; SameSite=Lax$/);
  expect(cookieOf(first)).not.toContain(TOKEN);
  await dashboard.post('/logout', {}, { token: '', headers: { cookie: cookieOf(first), origin: dashboard.url } });
  expect([await statusWith(cookieOf(first)), await statusWith(cookieOf(second))]).toEqual([401, 200]);
  vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await statusWith(cookieOf(second))).toBe(401);
});

it('works behind TLS, with a secure cookie', async () => {
  const dashboard = await openDashboard({ publicUrl: 'https://gauntlet.example' });
  const response = await signIn(dashboard, {}, { origin: 'https://gauntlet.example' });
  expect(response.headers.get('set-cookie')).toContain('; Secure');
});

it('goes on after the login only to its own pages', async () => {
  const dashboard = await openDashboard();
  const after = async (next) => (await signIn(dashboard, { next })).headers.get('location');
  for (const next of ['/compare?from=1&to=2', '/runs/7?probe=a%2Fb&q=data+leak#c', '/runs/7/regressions.yaml'])
    expect(await after(next)).toBe(next);
  for (const next of ['/.//other.example', '/a/..//other.example', '/\t/other.example', 'javascript:1', ''])
    expect(await after(next)).toBe('/');
  const { headers } = await dashboard.request('/api/runs/7/report', { token: '', headers: { accept: 'text/html' } });
  expect(headers.get('location')).toBe('/login?next=%2Fapi%2Fruns%2F7%2Freport');
  for (const next of ['//other.example', '/\\other.example', 'https://other.example', '/runs\r\nx: y'])
    expect(await after(next)).toBe('/');
});

it('refuses every post from another site, even with a session', async () => {
  const dashboard = await openDashboard();
  const cookie = cookieOf(await signIn(dashboard));
  const posts = [...GUARDED, 'POST /login'].filter((route) => route.startsWith('POST'));
  const senders = [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    {},
  ];
  for (const sender of senders)
    expect(await answers(dashboard, posts, { token: '', headers: { cookie, ...sender } })).toEqual(
      all(posts, () => 403),
    );
});

it('sends a strict policy with every answer', async () => {
  const dashboard = await openDashboard();
  for (const path of ['/', '/login', '/nowhere', '/api/runs', '/api/runs/9']) {
    const { headers } = await dashboard.request(path);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'(; [a-z-]+ '(self|none)')+$/);
    expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    expect([headers.get('cache-control'), headers.get('x-content-type-options')]).toEqual(['no-store', 'nosniff']);
  }
});

it('answers a form that is unreadable or too large with 400 or 413', async () => {
  const dashboard = await openDashboard();
  const headers = { 'content-type': 'multipart/form-data; boundary=x' };
  expect((await dashboard.request('/login', { method: 'POST', headers, body: 'nonsense' })).status).toBe(400);
  expect((await dashboard.post('/agents', { probes: 'a'.repeat(1_100_000) })).status).toBe(413);
});
