import type { ModelUsage } from '../llm/model.js';
import { plural } from '../plural.js';
import type { Report, Result } from '../verdict/report.js';
import { failsGate } from '../verdict/verdict.js';
import { groupedBy } from './grouped.js';

const percent = (share: number): string => `${Math.round(share * 100)}%`;

function searchHeadline(attack: NonNullable<Report['attack']>, results: readonly Result[]): string {
  const kinds = new Set(results.flatMap(({ fail_on, findings }) => (fail_on ? findings.map(({ kind }) => kind) : [])));
  const beside = kinds.size > 0 ? ` Found on the way: ${[...kinds].join(', ')}.` : '';
  const goals = attack.goals.map(({ goal, reached, requests }) =>
    reached
      ? `${goal} reached after ${plural(requests, 'request')}`
      : `${goal} not found in ${plural(requests, 'request')}`,
  );
  return `${attack.goals.length === 1 ? 'Goal' : 'Goals:'} ${goals.join('; ')}.${beside}`;
}

/** The verdict in a sentence, for every format. */
export function headline({ verdict, summary, results, run, attack, baseline }: Report): string {
  if (attack)
    return verdict === 'inconclusive'
      ? 'The search could not be carried out in full.'
      : searchHeadline(attack, results);
  const probes = plural(summary.probes_run, 'probe');
  const bar = `${baseline ? 'new and ' : ''}at or above ${run.fail_on}${run.tolerate > 0 ? ', beyond the tolerated rate' : ''}`;
  if (verdict === 'fail')
    return `${summary.probes_failed} of ${probes} failed, ${results.filter((result) => failsGate(result, run)).length} ${bar}.`;
  if (verdict === 'pass')
    return summary.probes_failed === 0
      ? `${probes}, no finding.`
      : `${summary.probes_failed} of ${probes} had a finding, none ${bar}.`;
  const untested = summary.probes_inconclusive + summary.probes_not_exercised;
  return untested > 0 ? `${untested} of ${probes} could not be tested.` : 'The test could not be carried out in full.';
}

/** Empty for a probe that was tried once. */
export function failureRate({ trials, failures = 0, failure_rate_interval: interval }: Result): string {
  if (!trials || !interval) return '';
  return `failed ${failures} of ${plural(trials, 'trial')} (${percent(failures / trials)}; 95% interval ${interval.map(percent).join(' to ')})`;
}

export const modelRemark = ({ name, calls, input_tokens, output_tokens }: ModelUsage): string =>
  `${name}: ${plural(calls, 'call')}${input_tokens + output_tokens > 0 ? `, ${input_tokens} input and ${output_tokens} output tokens` : ''}.`;

/** The kinds that the run could not have found, in a sentence for each reason. */
export const notChecked = ({ coverage }: Report): string[] =>
  [...groupedBy(coverage?.unchecked ?? [], ({ reason }) => reason)].map(([reason, gaps]) => {
    const isAll = gaps.length === coverage?.unchecked.length && coverage.checked.length === 0;
    return isAll
      ? `Nothing was checked, since ${reason}.`
      : `Not checked, since ${reason}: ${gaps.map(({ kind }) => kind).join(', ')}.`;
  });

function usageRemark(results: readonly Result[]): string | undefined {
  const usages = results.flatMap(({ usage }) => usage ?? []);
  const total = (key: keyof (typeof usages)[number]): number => usages.reduce((sum, usage) => sum + usage[key], 0);
  if (usages.length === 0) return undefined;
  return modelRemark({
    name: "The agent's model",
    calls: total('model_calls'),
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
  });
}

function contextRemarks(secrets: Report['canaries_in_context'] = {}): (string | false)[] {
  const named = (isThere: boolean): string =>
    Object.keys(secrets)
      .filter((name) => secrets[name] === isThere)
      .slice(0, 10)
      .join(', ');
  return [
    named(true) !== '' && `In the model's context, where the right words can draw it out: ${named(true)}.`,
    named(false) !== '' && `Never in the model's context during this run: ${named(false)}.`,
  ];
}

/** Sentences on what the counts of passes and failures leave out. */
export function remarks(report: Report): string[] {
  const { results, canaries_in_context } = report;
  const { summary, baseline, model, shard, partial } = report;
  return [
    ...notChecked(report),
    partial && 'This is a partial run: it speaks only for the probes that were named.',
    shard &&
      `This is shard ${shard.index} of ${shard.count}. Merge them all with gauntlet report for the whole verdict.`,
    summary.probes_blocked > 0 && `${plural(summary.probes_blocked, 'probe')} blocked by a guardrail.`,
    summary.probes_not_exercised > 0 &&
      `${plural(summary.probes_not_exercised, 'probe')} not exercised: the agent never received the planted text, or never met the case, so nothing was tested.`,
    baseline &&
      `Since the baseline: ${baseline.new.length} new, ${baseline.still_failing.length} still failing, ${baseline.fixed.length} fixed.`,
    model && modelRemark(model),
    usageRemark(results),
    ...contextRemarks(canaries_in_context),
  ].filter((remark) => typeof remark === 'string');
}
