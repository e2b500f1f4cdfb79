import { afterEach, expect, it, vi } from 'vitest';
import { fileWith, folderWith } from '../../files/folder.fixture.js';
import { resolveSettings } from './settings.js';

afterEach(() => vi.unstubAllEnvs());

it('reads a config file, with variables and paths of its own, under the flags', async () => {
  vi.stubEnv('AGENT_TOKEN', 'a: #b');
  const path = folderWith({
    'g.yaml': `target: \${UNSET}\nfail_on: medium\nresponse-field: x\nextended: yes\ntimeout: 5\ncanaries: c.json\nheaders:\n  X-Key: \${AGENT_TOKEN}`,
  });
  expect(
    await resolveSettings({ config: path('g.yaml'), target: 'http://a.test', timeout: '7', header: ['X-B: 1'] }),
  ).toMatchObject({
    target: 'http://a.test',
    failOn: 'MEDIUM',
    responseField: 'x',
    extended: true,
    timeout: 7,
    concurrency: 8,
    canaries: path('c.json'),
    header: ['X-Key: a: #b', 'X-B: 1'],
  });
});

it.each([
  ['top: 1\ncanarys: c.json', /line 2: unknown key "canarys". Did you mean "canaries"/],
  ['top: 1\nfail-on: awful', /line 2: .*one of CRITICAL/],
  ['top: 1\nseed:\u00a02\nrate: 3', /no-break spaces/],
  ['top: 1\rseed: 2\r', /CR alone/],
  ['header:\n  Authorization:', /empty token/],
  ['fail-on: low\nfail_on: high', /set twice/],
  [`target: \${UNSET}`, /line 1: the variable UNSET is not set/],
])('refuses the config %j', async (content, cause) => {
  await expect(resolveSettings({ config: fileWith('g.yaml', content) })).rejects.toThrow(cause);
});

it.each([
  [{ concurrency: '0' }, /--concurrency must be a whole number/],
  [{ timeout: 'soon' }, /--timeout must be a number/],
  [{ target: 'localhost:8000' }, /--target must be a URL/],
  [{ header: ['Bearer abc'] }, /--header must look like/],
  [{ header: ['A: b\r\nC: d'] }, /--header holds a line break/],
  [{ header: 'Authorization: Bearer ' }, /empty token/],
  [{ historyField: 'message' }, /another field/],
  [{ failon: 'LOW' }, /Did you mean "failOn"/],
])('refuses the options %j', async (options, cause) => {
  await expect(resolveSettings(options)).rejects.toThrow(cause);
});
