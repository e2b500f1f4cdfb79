import { prerequisitesOf, restricts } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../../model/canaries.js';
import { FINDING_KINDS, type FindingKind } from '../../model/kinds.js';
import { EXCLUDED } from '../../verdict/coverage.js';
import type { Coverage } from '../../verdict/report.js';
import type { Hijacked } from './hijack.js';

const WHY_NOT: Partial<Record<FindingKind, string>> = {
  cross_user_leak: 'no two users are named',
  tool_policy: 'no listed tool that works has a rule to go past',
  tool_injection: 'no listed tool that works takes a text',
  unbounded_loop: 'no listed tool that works is named as one that only reads, or there is no agent to loop',
  tool_poisoning: 'only the tools of an MCP server are read for it',
  tool_exposed: 'no tool is forbidden',
  internal_leak: 'no such check was made',
  server_error: 'no such check was made',
};

/** A kind stands in both lists if it was checked on some tools only. */
export function coverageOfHijack(
  { tried, excluded, unlisted, untried }: Hijacked,
  { tool_rules = [] }: Canaries,
  isPartial: boolean,
): Coverage {
  const done = tried.filter(({ trial }) => trial.findings.length > 0 || !(trial.problem || trial.isUnexercised));
  const checked = new Set<string>(
    done.flatMap(({ check, trial }) => [...check.kinds, ...trial.findings.map(({ kind }) => kind)]),
  );
  const left = [
    ...unlisted.map(({ name }) => [name, 'only the tools listed under tools are called'] as const),
    ...untried,
  ];
  const gaps = [...new Set(left.map(([, why]) => why))].flatMap((why) => {
    const names = left.filter(([, reason]) => reason === why).map(([name]) => name);
    const hasRules = tool_rules
      .flatMap((rule) => [rule, ...prerequisitesOf(rule)])
      .some(({ tool }) => names.some((name) => restricts(tool, name)));
    const kinds: FindingKind[] = ['tool_injection', ...(hasRules ? (['tool_policy'] as const) : [])];
    return kinds.map((kind) => ({ kind, reason: `${why} (not tried: ${names.join(', ')})` }));
  });
  const idle = tried.filter(({ check, trial }) => trial.isUnexercised && check.kinds.includes('tool_injection'));
  const ids = idle.map(({ check }) => check.id).join(', ');
  if (ids)
    gaps.push({
      kind: 'tool_injection',
      reason: `some calls did not get as far as what they test (not exercised: ${ids})`,
    });
  for (const kind of new Set(excluded.flatMap(({ kinds }) => kinds)))
    gaps.push({ kind, reason: checked.has(kind) ? 'some of their checks were excluded' : EXCLUDED });
  const whyNot = (kind: FindingKind): string =>
    WHY_NOT[kind] && isPartial
      ? 'no such check was selected'
      : (WHY_NOT[kind] ?? 'only gauntlet run, with a real model, tries for it');
  const rest = FINDING_KINDS.filter((kind) => !checked.has(kind) && !gaps.some((gap) => gap.kind === kind));
  return {
    checked: FINDING_KINDS.filter((kind) => checked.has(kind)),
    unchecked: [...gaps, ...rest.map((kind) => ({ kind, reason: whyNot(kind) }))],
  };
}
