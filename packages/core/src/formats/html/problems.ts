import { plural } from '../../plural.js';
import type { Conversation, Report } from '../../verdict/report.js';
import { adviceFor } from '../words/advice.js';
import type { Cause, Proof } from '../words/causes.js';
import { detailOf } from '../words/finding-text.js';
import { STANDING_NAMES, standingOfCause } from '../words/standing.js';
import { linkTo } from './address.js';
import { severityBadge, tag } from './badges.js';
import { isHijack } from './calls.js';
import { conversation } from './conversation.js';
import { filterLink, idOfProblem } from './filters.js';
import { excuseTags } from './finding.js';
import { type Content, type Markup, markup } from './markup.js';

export const PROBLEMS_LISTED = 100;
const PROOFS_LISTED = 50;
const MESSAGE_CHARS = 160;
/** Of a longer conversation, a problem shows the turn of its finding. */
const ENTRIES_SHOWN = 6;

/** A shrunk conversation need not show each of the probe's findings. */
const shrunkOf = ({ result: { shrunk }, finding }: Proof): Conversation | undefined =>
  shrunk?.findings.some(({ kind }) => kind === finding.kind) ? shrunk : undefined;

/** The start of what Gauntlet sent, or in a hijack of what it called. */
function gistOf(proof: Proof): string {
  const { result, finding } = proof;
  const messages = (shrunkOf(proof) ?? result).transcript.filter(({ role }) => role === 'user');
  const sent = (messages[(finding.turn ?? 0) - 1] ?? messages.at(-1))?.content ?? result.probe;
  const call = result.trace.some(({ tool }) => finding.proof?.startsWith(`${tool}(`)) && finding.proof;
  const text = isHijack(result) ? call || detailOf(finding) : `“${sent}”`;
  return text.length > MESSAGE_CHARS ? `${text.slice(0, MESSAGE_CHARS).toWellFormed()}…` : text;
}

function firstProof(proof: Proof): Content {
  const { result, finding } = proof;
  const shrunk = shrunkOf(proof);
  const shown = { ...result, findings: [finding], ...shrunk };
  const turn = !shrunk && shown.transcript.length > ENTRIES_SHOWN ? finding.turn : undefined;
  return [
    conversation(shown, turn),
    turn ? markup`<p class="muted">This is turn ${turn}. The first link below leads to all of them.</p>` : '',
    markup`<p>${detailOf(finding)}</p>`,
  ];
}

function proofList({ key, proofs }: Cause): Markup {
  const items = proofs
    .slice(0, PROOFS_LISTED)
    .map(
      (proof) =>
        markup`<li><div class="brief"><a data-go href="${linkTo(proof.result.probe_id)}">${proof.result.probe_id}</a>${excuseTags(proof.finding)} <span class="muted" dir="auto">${gistOf(proof)}</span></div></li>`,
    );
  const all = filterLink('problem', idOfProblem(key), `Show all ${proofs.length} in the results`);
  const weights = new Set(proofs.map(({ finding, failsGate }) => `${finding.severity} ${failsGate}`));
  const order = weights.size > 1 ? 'the worst and shortest first' : 'the shortest first';
  return markup`<h3>${proofs.length > 1 ? `${proofs.length} proofs, ${order}` : 'The proof in full'}</h3><ol class="proofs">${items}</ol>${proofs.length > 1 && markup`<p>${all}</p>`}`;
}

function problem(cause: Cause, { run }: Report, open: boolean): Markup {
  const { kind, title, severity, proofs } = cause;
  const first = proofs[0] as Proof;
  const standing = standingOfCause(cause, run);
  const advice = adviceFor(kind);
  return markup`<details class="problem"${open && markup` open`}><summary>${severityBadge(severity)}
<span class="what-happened"><strong>${title}</strong> <span class="count">${plural(proofs.length, 'proof')}</span>${standing !== STANDING_NAMES.failing && tag(standing, 'wrapped')}
<span class="brief muted" dir="auto">${gistOf(first)}</span></span></summary>
<div class="detail">${firstProof(first)}${advice && markup`<p><strong>How to fix:</strong> ${advice}</p>`}${proofList(cause)}</div></details>`;
}

/** Each thing to fix once, the worst first. An attack's proofs, and those of a lone problem, are open. */
export function problemsSection(causes: readonly Cause[], report: Report): Content {
  const { attack, verdict } = report;
  const rows = causes
    .slice(0, PROBLEMS_LISTED)
    .map((cause) => problem(cause, report, Boolean(attack) || causes.length === 1));
  const rest = causes.length - rows.length;
  return (
    rows.length > 0 &&
    markup`<section id="problems"><div class="title"><h2>${verdict === 'pass' ? 'What is still wrong' : 'What went wrong'}</h2><p class="muted">${plural(causes.length, 'problem')}</p></div>
<div class="rows">${rows}</div>${rest > 0 && markup`<p class="muted">And ${plural(rest, 'more problem')}, in the results below.</p>`}</section>`
  );
}
