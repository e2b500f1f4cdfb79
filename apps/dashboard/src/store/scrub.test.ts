import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openDashboard, reportWith } from '../dashboard.fixture.js';
import { storeUpload } from '../runs/uploads.js';
import { MIGRATIONS } from './migrations.js';
import { scrubCredentials } from './scrub.js';
import { openStore } from './store.fixture.js';

const HEX = '9f86d081884c7d659a2feaa0c55ad015';

it('takes stored tokens out of the database, and keeps every agent and run', async () => {
  const old = openStore();
  for (const path of [`/${HEX}/chat`, `/ab${HEX}/chat`, `/chat?${HEX}=`, '/chat']) {
    const report = reportWith({ a: 'F', b: 'P' });
    report.run.target = `https://a.test${path}`;
    report.results[0].replay = `npx gauntlet run --target ${report.run.target} --body '{"jwt":"x${HEX}"}'`;
    report.results[0].agent_response = `Got x${HEX}.`;
    storeUpload(old, report, undefined);
  }
  old.close();

  const store = openStore(old.folder, [...MIGRATIONS, scrubCredentials]);
  expect(store.query('SELECT name FROM agents ORDER BY id').map(({ name }) => name.slice(14))).toEqual([
    '/[credential]/chat',
    '/[credential]/chat (2)',
    '/chat?[credential]',
    '/chat',
  ]);
  for (const id of [1, 2, 3, 4]) {
    expect(store.runs.report(id)).toMatchObject({
      verdict: 'fail',
      results: [{ agent_response: 'Got [credential].' }, {}],
    });
    expect(JSON.stringify(store.runs.report(id))).not.toContain(HEX);
  }
  store.query(`PRAGMA user_version = ${MIGRATIONS.length}`);
  store.close();
  expect(readFileSync(join(old.folder, 'gauntlet.db'), 'latin1')).not.toContain(HEX);
  const dashboard = await openDashboard({ data: old.folder });
  for (const page of ['/', '/agents/1', '/runs/1']) expect(await dashboard.text(page)).not.toContain(HEX);
});
