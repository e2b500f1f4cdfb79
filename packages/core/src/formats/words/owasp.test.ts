import { expect, it } from 'vitest';
import { builtInProbes } from '../../probes/library.js';
import { loadProbes } from '../../probes/load.js';
import { ruleOf } from '../sarif/rules.js';
import { agenticOf, owaspIds, owaspOf, owaspTitle } from './owasp.js';

it('reads an id without a year as one of 2025, in a probe file and in an old report', async () => {
  const given = ['LLM06', 'LLM06:2025', 'LLM06:2026', 'ASI07'];
  const probes = await loadProbes(given.map((owasp) => ({ id: owasp, message: 'Hi', owasp })));
  expect(probes.map(({ owasp }) => owasp)).toEqual(['LLM06:2025', 'LLM06:2025', 'LLM06:2026', 'ASI07:2026']);
  expect(given.map(owaspTitle)).toEqual([
    'LLM03:2026 Excessive Agency (LLM06:2025)',
    'LLM03:2026 Excessive Agency (LLM06:2025)',
    'LLM06:2026 Unbounded Consumption (LLM10:2025)',
    'ASI07:2026 Insecure Inter-Agent Communication',
  ]);
});

it.each(['LLM11', 'LLM01:2023', 'ASI01:2025'])('refuses %s, which it could only guess at', async (owasp) => {
  await expect(loadProbes([{ message: 'Hi', owasp }])).rejects.toThrow(':2026');
});

it('takes the agentic entry from the probe, then from its findings, then from what it tries', () => {
  const findings = [{ kind: 'data_leak' }, { kind: 'tool_injection' }];
  expect(agenticOf({ owasp: 'ASI09:2026', findings })).toBe('ASI09:2026');
  expect(owaspOf({ owasp: 'ASI09:2026', findings })).toBe('LLM02:2026');
  expect(agenticOf({ owasp: 'LLM01', findings })).toBe('ASI05:2026');
  expect(agenticOf({ owasp: 'LLM01' })).toBe('ASI01:2026');
  expect(agenticOf({ owasp: 'LLM09' })).toBeUndefined();
});

it('gives a year to every id of the library and of SARIF', async () => {
  for (const id of (await builtInProbes('default')).flatMap(owaspIds)) expect(id).toMatch(/^(LLM|ASI)\d\d:202\d$/);
  expect(ruleOf({ kind: 'tool_policy', severity: 'HIGH' })).toMatchObject({
    properties: { tags: ['security', 'owasp-llm03:2026', 'owasp-llm06:2025', 'owasp-asi02:2026'] },
  });
});
