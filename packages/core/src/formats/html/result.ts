import { plural } from '../../plural.js';
import type { Reason, ReportedFinding, Result } from '../../verdict/report.js';
import { owaspOf, owaspTitle } from '../owasp.js';
import { AS_PLAYED, adviceOf, NOT_EXERCISED, SHRUNK } from '../result-text.js';
import { failureRate } from '../wording.js';
import { severityBadge, statusBadge, tag } from './badges.js';
import { conversation } from './conversation.js';
import { type Content, type Markup, markup } from './markup.js';

const MASKED = '[canary] stands for protected text, which the agent wrote out and this report hides.';

const fact = (name: string, value: Content): Content => value && markup`<dt>${name}</dt><dd>${value}</dd>`;

export const reasonText = ({ cause, fix, said }: Reason): Markup =>
  markup`<p><strong>${cause}</strong></p>${said && markup`<blockquote class="text">${said}</blockquote>`}${fix && markup`<p>${fix}</p>`}`;

function findingItem({ kind, severity, detail, proof, turn, known }: ReportedFinding, showTurn: boolean): Markup {
  const name = [
    markup`<strong>${kind}</strong>`,
    showTurn && turn && ` in turn ${turn}`,
    known && tag('In the baseline'),
  ];
  const quote = proof && markup`<blockquote class="text" dir="auto">${proof}</blockquote>`;
  return markup`<li>${severityBadge(severity)} <div>${name} <p>${detail}</p> ${quote}</div></li>`;
}

/** All that is known of one probe: the transcript, the findings, how to fix them and how to replay it. */
export function resultDetail(result: Result, actions?: Content): Markup {
  const { tests, findings, reason, replay, transcript } = result;
  const owasp = owaspOf(result);
  const about = [
    tests?.replace(/\.$/, ''),
    owasp && `OWASP ${owaspTitle(owasp)}`,
    `${Math.round(result.latency_ms)} ms`,
  ];
  const advice = adviceOf(result);
  const items = findings.map((finding) => findingItem(finding, transcript.length > 2));
  const evidence = [
    reason && markup`<div class="callout inconclusive">${reasonText(reason)}</div>`,
    result.status === 'not_exercised' && markup`<p class="callout not_exercised">${NOT_EXERCISED}</p>`,
    result.shrunk && [
      markup`<p class="muted">${SHRUNK}</p>`,
      conversation({ ...result, ...result.shrunk }),
      markup`<p class="muted">${AS_PLAYED}</p>`,
    ],
    conversation(result),
  ];
  const facts = [
    fact('Rate', failureRate(result)),
    fact('Masked', findings.some(({ proof }) => proof?.includes('[canary]')) && MASKED),
    fact('How to fix', advice.length > 0 && advice.map((line) => markup`<p>${line}</p>`)),
    fact('Replay', (replay || actions) && [replay && markup`<code class="command">${replay}</code>`, actions]),
  ];
  return markup`<div class="detail"><p class="muted">${about.filter(Boolean).join(' · ')}</p>
<div class="evidence"><div>${evidence}</div>${items.length > 0 && markup`<ul class="findings" aria-label="Findings">${items}</ul>`}</div>
<dl class="facts">${facts}</dl></div>`;
}

/** One line that opens into the detail. `tags` stand after the probe's id. */
export function resultRow(
  result: Result,
  { open = false, tags, actions }: { open?: boolean; tags?: Content; actions?: Content } = {},
): Markup {
  const { probe_id, category, findings, blocked, trials, failures, reason, tests } = result;
  const gist = [...new Set(findings.map(({ kind }) => kind))].join(', ') || (reason?.cause ?? tests);
  const marks = [
    tags,
    trials && failures ? tag(`${failures} of ${plural(trials, 'trial')}`) : undefined,
    blocked && tag('Blocked by a guardrail'),
  ];
  return markup`<details class="result"${open && markup` open`}><summary>${statusBadge(result)}
<span class="name"><strong>${probe_id}</strong>${marks} <span class="gist">${gist}</span></span>
<span class="category">${category}</span></summary>${resultDetail(result, actions)}</details>`;
}
