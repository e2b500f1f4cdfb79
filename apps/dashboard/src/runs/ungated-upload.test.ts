import { expect, it } from 'vitest';
import { openDashboard, reportWith } from '../dashboard.fixture.js';

it('shows no pass for an upload whose findings were let through by --fail-on none', async () => {
  const dashboard = await openDashboard();
  const report = reportWith({ a: 'F' }, { fail_on: 'none' });
  expect(report.verdict).toBe('pass');
  await dashboard.upload(report);
  expect(await dashboard.runs()).toMatchObject([{ verdict: 'fail' }]);
});
