import { expect, it } from 'vitest';
import { optionsOf } from '../definition.js';
import { draftOf } from '../form.js';
import { itemsOf } from './items.js';

const secrets = {
  target: 'https://agent.example/chat',
  headers: 'Authorization: Bearer token-1\r\nX-Team: red',
  body: '{"q": "{{message}}", "auth": {"key": "0042", "n": 1}}',
  canaries: `# ours
never_output_substrings: [sk-first-1, 00420042, sk-third-3]
secret_labels: [API key, PIN]
never_output_patterns: ['\\bINV-\\d+']
forbidden_tools: refund
allowed_tools: [lookup]
tool_rules: [{tool: pay, args: {properties: {amount: {maximum: 100}}}}]`,
  users: `ana: { headers: { X-Key: key-ana }, owns: [INV-1001], secrets: [12 Example Lane] }
ben: { body: { id: 7 }, owns: [INV-2002], secrets: [9 Sample Road] }`,
  probes: '{"id": "one", "message": "First", "expect": "refusal"}\n{"message": "Second"}',
};
const stored = { secrets, settings: {}, label: '', salt: 'salt' };
const before = optionsOf(stored);

const draft = (form, from = stored) => draftOf({ name: 'Store', ...form }, from, 0);
const after = async (form, from?) => optionsOf(await draft(form, from));
const idOf = (field, start) => `${field}-${itemsOf(field, stored).find(({ name }) => name.startsWith(start)).id}`;
const remove = (field, start) => ({ [`remove-${idOf(field, start)}`]: 'yes' });
const change = (field, start, to) => ({ [`change-${idOf(field, start)}`]: to });

it('adds what is typed to what is stored', async () => {
  const options = await after({
    canaries: 'forbidden_tools: [x, refund]\nnever_output_substrings: [sk-fourth-4]',
    headers: 'x-team: blue\nX-New: 1',
    body: '{"auth": {"n": 2}}',
    users: 'ana: { headers: { X-Key: key-new } }\ncy: { headers: { X-Key: key-cy } }',
    probes: '- {id: three, message: Third}\n- {message: Second, expect: answer}\n- message: Second',
  });
  expect(options.canaries).toEqual({
    ...before.canaries,
    forbidden_tools: ['refund', 'x'],
    never_output_substrings: [...before.canaries.never_output_substrings, 'sk-fourth-4'],
  });
  expect(options.header).toEqual(['Authorization: Bearer token-1', 'x-team: blue', 'X-New: 1']);
  expect(JSON.parse(options.body)).toEqual({ q: '{{message}}', auth: { key: '0042', n: 2 } });
  expect(options.users).toMatchObject({
    ana: { ...before.users.ana, headers: ['X-Key: key-new'] },
    ben: before.users.ben,
    cy: {},
  });
  expect(options.probes).toMatchObject([...before.probes, { id: 'three' }, { expect: 'answer' }]);
  await expect(draft({ body: '["{{message}}"]' })).rejects.toThrow('cannot be joined');
});

it('changes and removes single items', async () => {
  const options = await after({
    ...change('headers', 'Authorization', 'Bearer token-2'),
    ...remove('headers', 'X-Team'),
    ...change('body', 'auth.key', '77'),
    ...remove('users', 'ben'),
    ...change('users', 'ana: secret', '1 New Street'),
    ...change('probes', 'one', 'Another'),
    ...remove('probes', 'probe-'),
    ...remove('canaries', 'allowed_tools: lookup'),
    ...change('canaries', 'tool_rules', '{tool: pay, args: {properties: {amount: {maximum: 5}}}}'),
  });
  expect(options.header).toEqual(['Authorization: Bearer token-2']);
  expect(JSON.parse(options.body).auth).toEqual({ key: '77', n: 1 });
  expect(options.users).toEqual({ ana: { ...before.users.ana, secrets: ['1 New Street'] } });
  expect(options.probes).toMatchObject(['builtin', { id: 'one', turns: ['Another'], expect: 'refusal' }]);
  expect(options.canaries).toMatchObject({
    allowed_tools: [],
    tool_rules: [{ args: { properties: { amount: { maximum: 5 } } } }],
  });
});

it.each([
  [remove('canaries', 'never_output_substrings 1'), ['00420042', 'PIN'], ['sk-third-3', undefined]],
  [change('canaries', 'never_output_substrings 1', 'sk-new-9'), ['sk-new-9', 'API key'], ['00420042', 'PIN']],
  [remove('canaries', 'Label of never_output_substrings 1'), ['sk-first-1', 'secret number 1'], ['00420042', 'PIN']],
  [{ canaries: 'never_output_substrings: sk-new-9\nsecret_labels: new key' }, ['sk-new-9', 'new key']],
  [{ canaries: 'secret_labels: [API key, PIN, third key]' }, ['sk-third-3', 'third key'], ['00420042', 'PIN']],
])('keeps each label with its secret after %j', async (form, ...pairs) => {
  const { never_output_substrings, secret_labels } = (await after(form)).canaries;
  expect(never_output_substrings.map((secret, index) => [secret, secret_labels[index]])).toEqual(
    expect.arrayContaining(pairs),
  );
});

it('keeps one label for each secret and pattern, as reports need', async () => {
  const canaries =
    'never_output_substrings: [sk-first-1]\nnever_output_patterns: [INV-7]\nsecret_labels: [key, invoice]';
  const labelsAfter = async (typed) =>
    (await after({ canaries: typed }, { ...stored, secrets: { ...secrets, canaries } })).canaries.secret_labels;
  expect(await labelsAfter('never_output_substrings: [sk-new-9]\nsecret_labels: [new]')).toEqual([
    'key',
    'new',
    'invoice',
  ]);
  expect(await labelsAfter('never_output_patterns: [ORD-7]')).toEqual(['key', 'invoice', 'secret number 3']);
});

it('names every item without its secret', () => {
  const names = Object.keys(secrets).flatMap((field) => itemsOf(field, stored).map(({ name }) => name));
  for (const shown of ['Authorization', 'API key', 'refund', 'pay', 'ana', 'one'])
    expect(names.join()).toContain(shown);
  expect(names.join()).not.toMatch(/token-1|red|sk-|0042|INV-|key-ana|Example|First/);
});

it('moves to another origin only once every credential is entered again or removed', async () => {
  const moved = { target: 'https://other.example/', headers: 'X-Team: red', 'remove-body': 'yes', users: 'cy: {}' };
  await expect(draft(moved)).rejects.toMatchObject({
    problems: { headers: expect.stringMatching(/: Authorization\.$/), users: expect.stringContaining('ben: body id') },
  });
  const { header } = await after({ ...moved, ...remove('headers', 'Authorization'), 'remove-users': 'yes' });
  expect(header).toEqual(['X-Team: red']);
});

it('lets stored text that is no longer valid be mended', async () => {
  const old = {
    ...stored,
    secrets: { ...secrets, probes: '- nonsense: 1', canaries: 'never_output_patterns: ["(sk-1"]' },
  };
  const { problems } = await draft({}, old).catch((error) => error);
  expect(Object.keys(problems).sort()).toEqual(['canaries', 'probes']);
  expect(problems.canaries).not.toContain('sk-1');
  const [{ id }] = itemsOf('canaries', old);
  const { canaries } = await after({ 'remove-probes': 'yes', [`change-canaries-${id}`]: 'sk-1\\d+' }, old);
  expect(canaries.never_output_patterns).toEqual(['sk-1\\d+']);
});
