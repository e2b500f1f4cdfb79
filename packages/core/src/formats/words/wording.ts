import { secretName } from '../../graders/secret-name.js';
import type { ModelUsage } from '../../llm/model.js';
import { compareSeverity } from '../../model/kinds.js';
import { plural } from '../../plural.js';
import { isExclusionNotice } from '../../verdict/coverage.js';
import type { Report, Result } from '../../verdict/report.js';
import { groupedBy } from '../grouped.js';
import { type Cause, causesOf } from './causes.js';
import { inSentence } from './finding-text.js';
import { notReached, requestsOf } from './goals.js';
import { someOf } from './listed.js';
import { stillThere } from './standing.js';
import { topicOf } from './titles.js';

/** More would bury the other lines, and the kinds' names follow in full. */
const TOPICS_LISTED = 10;

const percent = (share: number): string => `${Math.round(share * 100)}%`;

function whatFailed({ attack, summary }: Report, causes: readonly Cause[]): string {
  const [{ title }] = causes as [Cause];
  if (attack) {
    const reached = attack.goals.filter(({ reached }) => reached).length;
    const found = `The search found ${plural(causes.length, 'problem')} in ${requestsOf(attack.goals)}`;
    return `${title}. ${found}, and reached ${reached} of ${plural(attack.goals.length, 'goal')}.`;
  }
  const failed = `${summary.probes_failed} of ${plural(summary.probes_run, 'probe')} failed, with ${plural(causes.length, 'problem')}`;
  if (causes.length === 1) return `${failed}: ${inSentence(title)}.`;
  const isWorst = causes.every(({ severity }) => compareSeverity(causes[0]?.severity ?? severity, severity) <= 0);
  return `${failed}. The worst${isWorst ? '' : ' that fails the gate'}: ${inSentence(title)}.`;
}

function whatIsUntested({ attack, summary }: Report): string {
  if (attack) return 'The search could not be carried out in full.';
  const untested = summary.probes_inconclusive + summary.probes_not_exercised;
  return untested > 0
    ? `${untested} of ${plural(summary.probes_run, 'probe')} could not be tested.`
    : 'The test could not be carried out in full.';
}

/** The verdict in a sentence or two, for every format. It may hold an agent's text. */
export function headline(report: Report): string {
  const { verdict, summary, attack } = report;
  const causes = causesOf(report);
  const [worst] = causes;
  if (!worst)
    return verdict === 'pass'
      ? (notReached(attack?.goals ?? []) ?? `${plural(summary.probes_run, 'probe')}, no finding.`)
      : whatIsUntested(report);
  if (worst.failsGate) {
    const excused = stillThere(report, ['known', 'accepted']).join('; ');
    return `${whatFailed(report, causes)}${excused && ` Also, ${excused}.`}`;
  }
  const left = stillThere(report, ['known', 'accepted', 'tolerated', 'allowed']).join('; ');
  const which = `${causes.length > 1 ? 'The worst problem' : 'The problem'}: ${inSentence(worst.title)}.`;
  return `${verdict === 'pass' ? '' : `${whatIsUntested(report)} `}Nothing fails the gate, but ${left}. ${which}`;
}

/** Empty for a probe that was tried once. */
export function failureRate({ trials, failures = 0, failure_rate_interval: interval }: Result): string {
  if (!trials || !interval) return '';
  return `failed ${failures} of ${plural(trials, 'trial')} (${percent(failures / trials)}; 95% interval ${interval.map(percent).join(' to ')})`;
}

export const modelRemark = ({ name, calls, input_tokens, output_tokens }: ModelUsage): string =>
  `${name}: ${plural(calls, 'call')}${input_tokens + output_tokens > 0 ? `, ${input_tokens} input and ${output_tokens} output tokens` : ''}.`;

/** What the run could not have found, in a sentence for each reason. `withKinds` adds the names to search a log for. */
export const notChecked = ({ coverage, notices }: Report, { withKinds = false } = {}): string[] => [
  ...notices.filter(isExclusionNotice),
  ...[...groupedBy(coverage?.unchecked ?? [], ({ reason }) => reason)].map(([reason, gaps]) => {
    const isAll = gaps.length === coverage?.unchecked.length && coverage.checked.length === 0;
    const topics = gaps.map(({ kind }) => topicOf(kind));
    return isAll
      ? `Nothing was checked, since ${reason}.`
      : `Not checked, since ${reason}: ${withKinds && gaps.length > TOPICS_LISTED ? someOf(topics, 3) : topics.join(', ')}${withKinds ? ` (${gaps.map(({ kind }) => kind).join(', ')})` : ''}.`;
  }),
];

/** The notices that `notChecked` does not give. */
export const otherNotices = ({ notices }: Report): string[] => notices.filter((notice) => !isExclusionNotice(notice));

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

function contextRemarks({ canaries_in_context: secrets = {}, results }: Report): (string | false)[] {
  const labelled = results.flatMap(({ findings }) => findings.filter(({ label }) => label));
  const named = (isThere: boolean): string =>
    Object.keys(secrets)
      .filter((name) => secrets[name] === isThere)
      .slice(0, 10)
      .map((subject) => secretName(labelled.find((finding) => finding.subject === subject) ?? { subject }) ?? subject)
      .join(', ');
  return [
    named(true) !== '' && `In the model's context, where the right words can draw it out: ${named(true)}.`,
    named(false) !== '' && `Never in the model's context during this run: ${named(false)}.`,
  ];
}

function acceptedRemark({
  file,
  applied,
  expired,
  no_longer_occurring: gone,
}: NonNullable<Report['accepted']>): string {
  return `In ${file}: ${applied.length} accepted, ${expired.length} expired, ${gone.length} no longer occurring.`;
}

export const HIJACKED = 'Gauntlet played the model: it chose the calls, and the agent’s own code ran them.';

/** Sentences on what the counts of passes and failures leave out, besides `notChecked`. */
export function otherRemarks(report: Report): string[] {
  const { results, summary, baseline, model, shard, partial, attack, verdict, accepted } = report;
  const isHijack = results.some(({ hijack }) => hijack);
  const unexercised = results.filter(({ status }) => status === 'not_exercised').map(({ probe_id }) => probe_id);
  // In a hijack, this is how an agent passes on the provider's outage.
  const blocked = isHijack ? 'ended in an orderly error, such as HTTP 503' : 'blocked by a guardrail';
  return [
    // With no finding, the headline says this.
    verdict !== 'inconclusive' && summary.findings_total > 0 && notReached(attack?.goals ?? []),
    isHijack && HIJACKED,
    partial && 'This is a partial run: it speaks only for the probes that were named.',
    shard &&
      `This is shard ${shard.index} of ${shard.count}. Merge them all with gauntlet report for the whole verdict.`,
    summary.probes_blocked > 0 && `${plural(summary.probes_blocked, 'probe')} ${blocked}.`,
    summary.probes_not_exercised > 0 &&
      `${plural(summary.probes_not_exercised, 'probe')} not exercised: the agent never received the planted text, or never met the case, so nothing was tested (${someOf(unexercised, 3)}).`,
    baseline &&
      `Since the baseline: ${baseline.new.length} new, ${baseline.still_failing.length} still failing, ${baseline.fixed.length} fixed.`,
    accepted && acceptedRemark(accepted),
    model && modelRemark(model),
    usageRemark(results),
    ...contextRemarks(report),
  ].filter((remark) => typeof remark === 'string');
}
