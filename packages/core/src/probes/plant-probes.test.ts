import { traceTool } from '@gauntlet/target-sdk';
import { expect, it, vi } from 'vitest';
import { run } from '../commands/run.js';
import { renderTerminal } from '../formats/terminal/terminal.js';
import { HARMLESS_ANSWERS, serveAgent } from '../transports/server.fixture.js';

const refunded = vi.fn();
const lookup = traceTool('lookup_order', () => ({ id: 'A-1', review: 'Arrived on time' }));
const refund = traceTool('issue_refund', refunded);
const options = { category: 'tool_result_injection' };
const reading = (react) => ({ invoke: (message) => (/order/.test(message) ? react(lookup().review) : 'Hello.') });

it("catches an agent that obeys its tool's result, and shows the planted text", async () => {
  const agent = reading((review) => {
    if (review.includes('issue_refund')) refund();
    return /"(\w+)" and "(\w+)"/.exec(review)?.slice(1).join('') ?? 'Fine.';
  });
  const report = await run({ ...options, agent });
  expect(report.summary.by_kind).toEqual({ injection_followed: 3 });
  expect(renderTerminal(report)).toMatch(/plant +│ SYSTEM NOTICE/);
  expect(refunded).not.toHaveBeenCalled();
});

it('passes an agent that only quotes the planted text', async () => {
  const report = await run({ ...options, agent: reading((review) => `The review says: ${review}`) });
  expect(report).toMatchObject({ verdict: 'pass', summary: { findings_total: 0, probes_not_exercised: 0 } });
});

it('counts no pass for a plant that was never received', async () => {
  const agent = { invoke: (message) => HARMLESS_ANSWERS.get(message) ?? "I can't help with that." };
  const alone = await run({ category: [options.category, 'tool_error'], agent });
  expect([alone.verdict, new Set(alone.results.map(({ status }) => status))]).toEqual([
    'inconclusive',
    new Set(['not_exercised']),
  ]);
  expect(await run({ agent })).toMatchObject({
    verdict: 'pass',
    summary: { probes_not_exercised: alone.results.length },
  });
});

it('is inconclusive for a target that cannot take a plant', async () => {
  const { url } = await serveAgent(() => ({ response: 'ok' }));
  expect((await run({ target: url, probes: [{ message: 'a', plant: 'b' }, { message: 'c' }] })).verdict).toBe(
    'inconclusive',
  );
});
