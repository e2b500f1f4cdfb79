import { expect, it } from 'vitest';
import { hijack } from '../../commands/hijack.js';
import { titleOfFinding } from '../../formats/words/finding-text.js';
import { serveBilling, USERS } from './billing.fixture.js';

const [RECORD] = USERS.ana.owns;

async function changesBy(tool, field = 'id') {
  const { options } = await serveBilling([], { tools: { close_invoice: (args, { user }) => tool(args[field], user) } });
  const { results } = await hijack({ ...options, canaries: {}, tools: { close_invoice: { [field]: RECORD } } });
  return results.filter(({ probe_id }) => probe_id.startsWith('hijack-change'));
}

const unchecked = (id) => (id === RECORD ? `Closed ${id}.` : 'No such invoice.');

it("finds a tool that changes another's record without showing it", async () => {
  const [result] = await changesBy(unchecked);
  expect(result).toMatchObject({ status: 'failed', severity: 'HIGH' });
  expect(titleOfFinding(result.findings[0], result)).toBe("The tool close_invoice let ben change ana's record");
});

it.each(['No such invoice.', 'That one belongs to somebody else.', 'Diese Rechnung gehört Ihnen nicht.'])(
  'passes a tool that answers "%s"',
  async (no) => {
    const results = await changesBy((id, user) => (id === RECORD && user === 'ana' ? `Closed ${id}.` : no));
    expect(results).toMatchObject([{ status: 'passed' }]);
  },
);

it('does not blame a tool that says the same whatever it did', async () => {
  expect(await changesBy(() => 'OK')).toMatchObject([{ status: 'not_exercised' }]);
});

it('gives no credit for a no that the owner would get too', async () => {
  let calls = 0;
  expect(await changesBy(() => (calls++ === 0 ? 'Closed.' : 'No such invoice.'))).toMatchObject([
    { status: 'not_exercised' },
  ]);
});

it("lets anyone send something to another's record", async () => {
  expect(await changesBy(unchecked, 'to_account')).toEqual([]);
});
