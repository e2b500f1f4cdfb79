import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { openDashboard, reportWith } from '../dashboard.fixture.js';
import { openStore } from '../store/store.fixture.js';
import { storeUpload, uploadSchema } from './uploads.js';

it('stores a report once for each agent, and says where', async () => {
  const dashboard = await openDashboard({ publicUrl: 'https://gauntlet.example/' });
  const report = reportWith({ a: 'F' });
  const answerFor = async (agent, sent = report) => {
    const response = await dashboard.upload(sent, `?agent=${agent}`);
    return [response.status, await response.json()];
  };
  const second = { id: 2, agent: 'Billing', url: 'https://gauntlet.example/runs/2' };
  expect(await answerFor('Support')).toMatchObject([201, { id: 1, agent: 'Support' }]);
  expect(await answerFor('Billing')).toEqual([201, second]);
  expect(await answerFor('Billing', { ...report, notices: ['Filed on the dashboard.'] })).toEqual([200, second]);
});

it('knows a report by the digest that the first release stored, for that agent alone', () => {
  const store = openStore();
  const report = uploadSchema.parse(reportWith({ a: 'F' }));
  storeUpload(store, report, 'Support');
  store.query('UPDATE runs SET digest = ?', createHash('sha256').update(JSON.stringify(report)).digest('hex'));
  expect(['Support', 'Billing'].map((name) => storeUpload(store, report, name).isNew)).toEqual([false, true]);
});
