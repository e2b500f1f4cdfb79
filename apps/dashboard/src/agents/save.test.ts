import { expect, it } from 'vitest';
import { openStore } from '../store/store.fixture.js';
import { formOf, memoryOf } from './older-form.js';
import { createSave } from './save.js';
import { nextRuns } from './schedule.js';
import { itemsOf } from './stored/items.js';

const first = {
  name: 'Café',
  target: 'https://agent.example/chat',
  headers: 'X-Key: one',
  canaries: 'never_output_substrings: [sk-first-1, sk-second-2]',
};

async function withAgent() {
  const { agents } = openStore();
  const save = createSave(agents);
  await save(first);
  const tab = () => ({ ...formOf(agents.get(1)), ...memoryOf(agents.get(1)) });
  return { agents, save, tab };
}

const again = ({ form, stored }) => ({ ...form, ...memoryOf(stored) });

it('keeps what each of two tabs changed', async () => {
  const { agents, save, tab } = await withAgent();
  const older = tab();
  const [one, two] = itemsOf('canaries', agents.get(1));
  await save({ ...tab(), cron: '0 6 * * *', headers: 'X-New: 1', [`remove-canaries-${one.id}`]: 'yes' }, 1);
  expect(await save({ ...older, timeout: '5', [`change-canaries-${two.id}`]: 'sk-third-3' }, 1)).toBe(1);
  expect(agents.get(1)).toMatchObject({
    settings: { cron: '0 6 * * *', timeout: '5' },
    secrets: { headers: 'X-Key: one\nX-New: 1', canaries: '{"never_output_substrings":["sk-third-3"]}' },
    next_run_at: expect.any(Number),
  });
});

it.each([
  ['cron', { cron: '0 6 * * *' }, { cron: '0 7 * * *' }],
  ['headers', { headers: 'X-Key: two' }, { headers: 'X-Key: three' }],
  ['canaries', { canaries: 'forbidden_tools: [x]' }, { 'remove-canaries': 'yes' }],
  ['webhook', { webhook: 'https://hook.example/a' }, { webhook: 'https://hook.example/b' }],
  ['headers', { target: 'https://other.example/', 'remove-headers': 'yes' }, { headers: 'X-Key: two' }],
])('asks before an older tab overrides the %s', async (field, newer, typed) => {
  const { agents, save, tab } = await withAgent();
  const older = tab();
  await save({ ...tab(), ...newer }, 1);
  const saved = agents.get(1);
  const refusal = await save({ ...older, ...typed }, 1);
  expect(refusal).toMatchObject({ form: typed, problems: { [field]: expect.stringContaining('Save again') } });
  expect(agents.get(1)).toEqual(saved);
  expect(await save(again(refusal), 1)).toBe(1);
});

it('saves a form that arrives twice once', async () => {
  const { agents, save, tab } = await withAgent();
  const added = { ...first, name: 'Other' };
  expect([...(await Promise.all([save(added), save(added)])), await save(added)]).toEqual([2, 2, 2]);
  const edit = { ...tab(), [`remove-canaries-${itemsOf('canaries', agents.get(1))[0].id}`]: 'yes' };
  expect([...(await Promise.all([save(edit, 1), save(edit, 1)])), await save(edit, 1)]).toEqual([1, 1, 1]);
  expect(itemsOf('canaries', agents.get(1))).toHaveLength(1);
});

it('refuses a taken name in any case or Unicode form, and still tells old twins apart', async () => {
  const { agents, save } = await withAgent();
  for (const other of [{ timeout: '5' }, { name: 'CAFÉ' }, { name: 'Cafe\u0301' }, { name: 'Ｃafé' }])
    expect((await save({ ...first, ...other })).problems.name).toContain('Another agent');
  agents.add({ ...agents.get(1), name: 'café' });
  expect(['Café', 'café', 'CAFÉ'].map((name) => agents.named(name).id)).toEqual([1, 2, 1]);
  expect(await save({ name: 'café', timeout: '5' }, 2)).toBe(2);
});

it('marks every wrong field at once, in words of its own', async () => {
  const { save } = await withAgent();
  const wrong = {
    name: 'café',
    target: 'stdio:',
    headers: 'token',
    body: '{',
    canaries: 'never_output_patterns: ["("]\ntool_rules: [{tool: a, after: 3, args: 4}]',
    users: 'ana: [',
    probes: '- {message: a, owasp: [1]}',
    webhook: 'hook',
    protocol: './plugin.mjs',
    stream: 'text: { as: 3 }',
    sessionField: 'message',
    timeout: '-1',
    concurrency: 'many',
    repeat: '0',
    failOn: 'none',
    cron: '61 * * * *',
    timezone: 'Mars',
  };
  const { problems, form } = await save(wrong);
  expect(Object.keys(problems).sort()).toEqual(Object.keys(wrong).sort());
  expect(Object.values(problems).join('\n')).not.toMatch(/--\w|Invalid|CronPattern|expected|Flow sequence/);
  expect(form).toEqual(wrong);
});

it.each([
  [{ timezone: 'BST' }, 'Europe/London'],
  [{ timezone: 'ist' }, 'Asia/Kolkata'],
  [{ timezone: 'CST' }, 'America/Chicago'],
  [{ timezone: 'new york' }, 'America/New_York'],
  [{ cron: '* * * * * *' }, 'seconds'],
  [{ cron: '0 0 6 * * * 2030' }, 'seconds'],
])('refuses the schedule %j', async (schedule, advice) => {
  const { save } = await withAgent();
  expect(Object.values((await save({ name: 'Café', ...schedule }, 1)).problems).join()).toContain(advice);
});

it('takes real zones in any case', async () => {
  const { save } = await withAgent();
  for (const timezone of ['utc', 'GMT', 'europe/LONDON', 'Asia/Kolkata', 'Egypt', 'CET'])
    expect(await save({ name: 'Café', cron: '@daily', timezone }, 1), timezone).toBe(1);
});

it('runs a stored schedule once a minute at most, and names its real zone', async () => {
  const { agents } = await withAgent();
  agents.update(1, { ...agents.get(1), settings: { cron: '* * * * * *', timezone: 'BST' } });
  const { settings, scheduleNotice } = agents.get(1);
  expect(nextRuns(settings, 2, 0).map(Number)).toEqual([60_000, 120_000]);
  expect(settings.timezone).toBe('Asia/Dhaka');
  expect(scheduleNotice).toMatch(/seconds.*"BST"/);
});
