import type { Report } from '@gauntlet/core';
import { plural, type Suites } from '@gauntlet/core/hosting';
import { addressOf, type Content, type Markup, markup, reportBody } from '@gauntlet/core/html';
import type { Run } from '../../store/runs.js';
import { layout } from './layout.js';
import { heading, outcomeBadge, progressCard } from './parts.js';
import { runAgainButton } from './run-again.js';
import { timeText } from './time.js';

export const SUITE = 'regressions.yaml';
export const HIJACK_SUITE = 'hijack-regressions.yaml';

export interface RunView {
  run: Run;
  report?: Report;
  suites?: Suites;
  previous?: Run;
  hasEndpoint: boolean;
  /** Its one probe passed, but could not have failed as it did before. */
  isBlind: boolean;
}

function downloads({ id }: Run, { probes, hijacks, withheld }: Suites): Content {
  const link = (name: string, text: string): Markup => markup`<a class="button" href="/runs/${id}/${name}">${text}</a>`;
  return [
    probes.length + hijacks.length > 0 && link(SUITE, 'Download failures as a suite'),
    probes.length > 0 && hijacks.length > 0 && link(HIJACK_SUITE, 'Download hijack tests, which run apart'),
    withheld.length > 0 && markup`<a href="#left-out">${plural(withheld.length, 'failure')} left out of the suite</a>`,
  ];
}

function leftOut({ withheld }: Suites): Content {
  const lines = [...new Set(withheld.map(({ why }) => why))].map((why) => {
    const ids = withheld.filter((failure) => failure.why === why).map(({ id }) => id);
    const links = ids.map((id, index) => markup`${index > 0 && ', '}<a href="${addressOf(id)}">${id}</a>`);
    return markup`<p>${links}${ids.length > 1 && ', each'}: ${why}.</p>`;
  });
  return (
    withheld.length > 0 &&
    markup`<section id="left-out"><h2>Left out of the suite</h2><div class="card">${lines}</div></section>`
  );
}

const BLIND_NOTE = markup`<p class="callout inconclusive" role="alert">This is no proof of a fix. The canary or the check that caught this probe before is no longer in force.</p>`;

const REPLAY_NOTE = markup`<p class="muted">A Replay command holds nothing that the dashboard keeps secret. Set the variables that it names, and give it
your own copies of the agent's canaries, users and probes as <code>canaries.yaml</code>, <code>users.yaml</code> (under the key <code>users</code>) and <code>probes.yaml</code>.</p>`;

export function runPage({ run, report, suites, previous, hasEndpoint, isBlind }: RunView): Markup {
  const { id, outcome } = run;
  const actions = report && [
    previous &&
      markup`<a class="button" href="/compare?from=${previous.id}&amp;to=${id}">Compare with run ${previous.id}</a>`,
    suites && downloads(run, suites),
    markup`<a class="button" href="/api/runs/${id}/report" download="report-${id}.json">JSON</a>`,
  ];
  const isCutShort = outcome !== 'running' && outcome !== report?.verdict;
  return layout(`Run ${id}`, [
    heading(
      markup`<a href="/agents/${run.agent_id}">${run.agent_name}</a>, run ${id}`,
      [timeText(run.started_at), run.source === 'replay' && ' · One probe, run again. It is no verdict on the agent.'],
      actions,
    ),
    outcome === 'running' && progressCard(run),
    isCutShort &&
      markup`<p class="callout inconclusive">${outcomeBadge(run)} ${report ? 'The report holds what had finished.' : run.headline}</p>`,
    isBlind && BLIND_NOTE,
    report && [...reportBody(report, { actionsFor: (result) => hasEndpoint && runAgainButton(run, result) })],
    suites && leftOut(suites),
    run.source !== 'upload' && report?.results.some(({ replay }) => replay) && REPLAY_NOTE,
  ]);
}
