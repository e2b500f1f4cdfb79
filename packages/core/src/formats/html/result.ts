import { plural } from '../../plural.js';
import type { Reason, Result } from '../../verdict/report.js';
import { titleOfFinding } from '../words/finding-text.js';
import { owaspEntries, owaspTitle } from '../words/owasp.js';
import { AS_PLAYED, adviceOf, NOT_EXERCISED, SHRUNK } from '../words/result-text.js';
import { failureRate } from '../words/wording.js';
import { anchorOf, linkTo } from './address.js';
import { statusBadge, tag } from './badges.js';
import { conversation } from './conversation.js';
import { findingItem } from './finding.js';
import { type Content, type Markup, markup } from './markup.js';
import { SEARCHED } from './searchable.js';

const MASKED = '[canary] stands for protected text, which the agent wrote out and this report hides.';

const fact = (name: string, value: Content): Content => value && markup`<dt>${name}</dt><dd>${value}</dd>`;

export const reasonText = ({ cause, fix, said }: Reason): Markup =>
  markup`<p><strong ${SEARCHED}>${cause}</strong></p>${said && markup`<blockquote ${SEARCHED} class="text">${said}</blockquote>`}${fix && markup`<p>${fix}</p>`}`;

interface Placing {
  /** The page is the result's own report, where it has an address. */
  hasAddress?: boolean;
  actions?: Content;
}

/** All that is known of one probe: the transcript, the findings, how to fix them and how to replay it. */
export function resultDetail(result: Result, { hasAddress, actions }: Placing = {}): Markup {
  const { probe_id, tests, findings, reason, replay } = result;
  const about = [
    tests?.replace(/\.$/, ''),
    ...owaspEntries(result).map((id) => `OWASP ${owaspTitle(id)}`),
    `${Math.round(result.latency_ms)} ms`,
  ];
  const advice = adviceOf(result);
  const items = findings.map((finding) => findingItem(finding, result));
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
  const link = hasAddress && markup` · <a data-go class="address" href="${linkTo(probe_id)}">Link to this result</a>`;
  return markup`<div class="detail"${hasAddress && markup` id="${anchorOf(probe_id)}"`}><p class="muted">${about.filter(Boolean).join(' · ')}${link}</p>
<div class="evidence"><div>${evidence}</div>${items.length > 0 && markup`<ul class="findings" aria-label="Findings">${items}</ul>`}</div>
<dl class="facts">${facts}</dl></div>`;
}

/** One line that opens into the detail. `tags` stand after the probe's id. */
export function resultRow(
  result: Result,
  { open = false, tags, ...placing }: Placing & { open?: boolean; tags?: Content } = {},
): Markup {
  const { probe_id, category, findings, blocked, trials, failures, reason, tests } = result;
  const gist =
    [...new Set(findings.map((finding) => titleOfFinding(finding, result)))].join('. ') || (reason?.cause ?? tests);
  const marks = [
    tags,
    findings.some(({ accepted }) => accepted) && tag('Accepted'),
    trials && failures ? tag(`${failures} of ${plural(trials, 'trial')}`) : undefined,
    blocked && tag('Blocked by a guardrail'),
  ];
  return markup`<details class="result"${open && markup` open`}><summary>${statusBadge(result)}
<span class="name"><strong ${SEARCHED}>${probe_id}</strong>${marks} <span class="gist">${gist}</span></span>
<span class="category">${category}</span></summary>${resultDetail(result, placing)}</details>`;
}
