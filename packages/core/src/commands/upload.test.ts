import { afterEach, expect, it, vi } from 'vitest';
import { serve } from '../transports/server.fixture.js';
import { ACTIVE_IN_A_LOG } from '../verdict/report.fixture.js';
import { upload } from './upload.js';

const TOKEN = 'made-up-token-7d1e';
afterEach(() => vi.unstubAllEnvs());

async function noticeFor(answer) {
  vi.stubEnv('GAUNTLET_DASHBOARD_TOKEN', TOKEN);
  const { origin } = await serve(() => answer);
  const report = { notices: [] };
  await upload(report, `${origin}/?agent=support`);
  return report.notices.join().replace(origin, 'ORIGIN');
}

it.each([
  [{ id: 3, agent: 'Support', url: '/runs/3' }, ' under "Support": ORIGIN/runs/3'],
  [{ id: 3, agent: 'Support', url: 'https://public.example/runs/3' }, ': https://public.example/runs/3'],
  [{ id: 3 }, 'dashboard: ORIGIN/runs/3'],
  [{ id: 3, agent: {}, url: 'javascript:alert(1)' }, 'dashboard: ORIGIN/runs/3'],
])('says where the report was filed, given %j', async (answer, ending) => {
  expect((await noticeFor(answer)).slice(-ending.length)).toBe(ending);
});

it("keeps a server's text short and inert, and the token out of it", async () => {
  const text = `\n::error::\x1b[2J${TOKEN}${'long'.repeat(999)}`;
  const notice = await noticeFor({ id: text, agent: text, url: text });
  expect(notice).not.toMatch(ACTIVE_IN_A_LOG);
  expect(notice).not.toContain(TOKEN);
  expect(notice.length).toBeLessThan(1000);
});
