import type { Report } from '@gauntlet/core';
import { type Cause, causesOf, plural, titleOf } from '@gauntlet/core/hosting';
import type { Line } from '../store/outbox.js';
import { type Failure, type Finding, isSameFault, type Lapse } from './failures.js';
import { harmless } from './names.js';
import type { News } from './news.js';

const PROBLEMS_LISTED = 5;
const PROBES_NAMED = 2;

const LAPSES: Record<Lapse, string> = {
  accepted: 'It still occurs, and has been accepted.',
  baseline: 'It still occurs, and is in the baseline.',
  gate: 'It still occurs, but the gate now lets it through.',
  unwatched: 'It is no longer tested: the canary, rule or check that found it is missing.',
  changed: 'It is no longer tested: its probe has changed.',
  unsent: 'It is no longer tested: its probe was removed or left out.',
  untested: 'It was not tested: its probe had no result.',
};

/** A cause's own title can hold what the agent said. A label, and a tool on the forbidden list, are the team's words. */
function titleFor({ kind, severity, label, subject, need }: Finding): string {
  const isNamed = need?.startsWith('forbidden_tools#') || subject === 'system_prompt';
  const name = label ?? (isNamed ? subject : undefined);
  return `${severity}: ${titleOf(kind)}${name ? ` (${harmless(name)})` : ''}.`;
}

function named(probes: string[]): string {
  const more = probes.length - PROBES_NAMED;
  return probes.slice(0, PROBES_NAMED).map(harmless).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function listed(lines: Line[]): Line[] {
  const more = lines.length - PROBLEMS_LISTED;
  return more > 0 ? [...lines.slice(0, PROBLEMS_LISTED), { text: `• And ${more} more.` }] : lines;
}

function problemLine({ proofs, severity }: Cause, shown: Cause['proofs']): Line {
  const probes = shown.map(({ result }) => result.probe_id);
  const { finding } = (proofs.find((proof) => proof.finding.label) ?? proofs[0]) as Cause['proofs'][number];
  const count = plural(proofs.length, 'proof') + (shown.length < proofs.length ? `, of which ${shown.length} new` : '');
  return { text: `• ${titleFor({ ...finding, severity })} ${count}: ${named(probes)}`, probe: probes[0] };
}

function lapseLines(lapsed: Failure[]): Line[] {
  const firsts: Failure[] = [];
  for (const failure of lapsed)
    if (!firsts.some(({ finding }) => isSameFault(finding, failure.finding))) firsts.push(failure);
  return listed(
    firsts.map(({ finding, probe, lapse = 'untested' }) => ({
      text: `• ${titleFor(finding)} ${LAPSES[lapse]} Found by ${harmless(probe)}.`,
      probe: lapse === 'unsent' ? undefined : probe,
    })),
  );
}

const under = (heading: string, lines: Line[]): Line[] => (lines.length > 0 ? [{ text: heading }, ...lines] : []);

function failingLines(agent: string, news: News & { type: 'failing' }, causes: Cause[]): Line[] {
  const gating = causes
    .filter(({ failsGate }) => failsGate)
    .map((cause) => ({ ...cause, proofs: cause.proofs.filter(({ failsGate }) => failsGate) }));
  const fresh = gating.flatMap((cause) => {
    const shown = cause.proofs.filter(({ result, finding }) =>
      news.fresh.some((failure) => failure.probe === result.probe_id && isSameFault(failure.finding, finding)),
    );
    return shown.length > 0 ? [problemLine(cause, shown)] : [];
  });
  const older = gating.length - fresh.length;
  const what =
    fresh.length > 0
      ? `has ${news.fresh.length > 1 ? 'new failures' : 'a new failure'}, from ${plural(fresh.length, 'problem')}`
      : `is still failing, with ${plural(older, 'problem')}`;
  const also = fresh.length > 0 && older > 0 ? ` It still has ${plural(older, 'earlier problem')} too.` : '';
  const since = news.isUntestedSince ? ' A later run could not be tested.' : '';
  return [
    { text: `${agent} ${what}.${also}${since}` },
    ...listed(fresh.length > 0 ? fresh : gating.map((cause) => problemLine(cause, cause.proofs))),
    ...under('These no longer fail the gate, but are still open:', lapseLines(news.lapsed)),
  ];
}

/** The lines of an alert. They quote nothing that the agent said. */
export function linesOf(news: News, agentName: string, report: Report | undefined): Line[] {
  const agent = harmless(agentName);
  const causes = report ? causesOf(report) : [];
  switch (news.type) {
    case 'failing':
      return failingLines(agent, news, causes);
    case 'untested': {
      const before = news.wasFailing ? ' It was failing before that.' : '';
      return [{ text: `${agent} could not be tested: its run was ${news.outcome}.${before}` }];
    }
    case 'lapsed':
      return [
        { text: `${agent} passed its latest run, but earlier problems are still open.` },
        ...lapseLines(news.lapsed),
      ];
    case 'recovered': {
      const rest =
        news.lapsed.length === 0 && causes.length > 0
          ? ` The gate lets ${plural(causes.length, 'other problem')} through.`
          : '';
      return [
        { text: `${agent} has recovered, and passes again.${rest}` },
        ...under('These earlier problems are still open:', lapseLines(news.lapsed)),
      ];
    }
  }
}

export const testLines = (agentName: string): Line[] => [
  { text: `This is a test alert for ${harmless(agentName)}. It says nothing of the agent's state.` },
];
