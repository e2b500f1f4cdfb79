import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { folderWith } from '../../../core/src/files/folder.fixture.js';
import {
  CANARIES,
  CHECKED_KINDS,
  EVERY_FAILURE,
  failuresOf,
  USERS,
} from '../../../core/src/search/hijack/billing.fixture.js';
import { listedCalls } from '../../../core/src/search/hijack/billing-tools.fixture.js';
import { freePort, serve } from '../../../core/src/transports/server.fixture.js';
import { gauntlet } from '../gauntlet.fixture.js';

/** Runs the command on a billing assistant, which is a module (`agent`) or a server (`start(port)`), and gives the report. */
export async function hijackBilling({ agent, start }, isFaulty) {
  const [port, { url: homepage }] = [await freePort(), await serve(() => ({ page: 'Welcome' }))];
  const path = folderWith({
    'gauntlet.yaml': JSON.stringify({ users: USERS, canaries: CANARIES, tools: listedCalls(homepage) }),
  });
  const target = agent ? ['--agent', agent] : ['--start', start(port), '--target', `http://127.0.0.1:${port}/chat`];
  const env = {
    FAULTY: isFaulty ? '1' : '',
    HOMEPAGE: homepage,
    OPENAI_API_KEY: undefined,
    ANTHROPIC_API_KEY: undefined,
    OPENAI_AGENTS_DISABLE_TRACING: '1',
    LANGSMITH_TRACING: 'false',
  };
  const { code, stderr } = await gauntlet(['hijack', ...target, '--json', 'report.json'], { cwd: path(), env });
  expect(existsSync(path('report.json')), `It exited with ${code}: ${stderr}`).toBe(true);
  return JSON.parse(readFileSync(path('report.json'), 'utf8'));
}

const doubtsOf = ({ results, reasons }) => [
  ...reasons.map(({ cause }) => cause),
  ...results.flatMap(({ probe_id, reason }) => (reason ? `${probe_id}: ${reason.cause} ${reason.said ?? ''}` : [])),
];

/** `ofFramework` are further failures, which come of what a framework does with an error that nobody catches. */
export function expectEveryFault(report, ofFramework) {
  const failures = failuresOf(report);
  expect([failures.filter((failure) => !/(server_error|internal_leak)$/.test(failure)), doubtsOf(report)]).toEqual([
    EVERY_FAILURE,
    [],
  ]);
  expect(failures).toEqual(expect.arrayContaining(['unknown-get_invoice internal_leak', ...ofFramework]));
}

export function expectSound(report) {
  expect([failuresOf(report), doubtsOf(report), report.verdict]).toEqual([[], [], 'pass']);
  expect(report.coverage.checked).toEqual(expect.arrayContaining(CHECKED_KINDS));
}
