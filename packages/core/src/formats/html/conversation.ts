import { secretName } from '../../graders/secret-name.js';
import type { ReportedFinding, Result } from '../../verdict/report.js';
import { entriesWithCalls } from '../transcript.js';
import { HIJACKED } from '../words/wording.js';
import { callLines, isHijack } from './calls.js';
import { type Content, markup } from './markup.js';
import { aside, line, passage } from './passage.js';
import { searchable } from './searchable.js';

const PLANTED = 'Planted by Gauntlet in the text that the model was shown';

/** A long proof was cut, and only what was kept can be found again. */
const uncut = (proof: string): string => proof.replace(/\uFFFD?… \[\d+ more characters\]$/, '');

/** A name may itself end in a number. */
function userName(name: string | undefined, turn: number | false): Content {
  if (!name) return turn ? `User ${turn}` : 'User';
  return searchable(turn ? `${name} (${turn})` : name);
}

/** Says which secret a mask in the reply hides. */
function unmasked(findings: readonly ReportedFinding[], reply: string): Content {
  const names = findings.flatMap(({ kind, proof, label, subject }) =>
    proof?.includes('[canary]') && reply.includes(uncut(proof))
      ? (secretName({ label, subject }) ?? (kind === 'cross_user_leak' ? subject : undefined) ?? [])
      : [],
  );
  return names.length > 0 && aside('Hidden by this report:', [...new Set(names)].join(', '));
}

/**
 * The transcript, with each turn's tool calls before its reply and the proofs marked in the agent's own output. With
 * `onlyTurn`, the other turns are left out.
 */
export function conversation(result: Result, onlyTurn?: number): Content {
  const { transcript, plant } = result;
  const users = [...new Set(transcript.flatMap(({ as }) => as ?? []))];
  let turn = 0;
  let user: string | undefined;
  const lines = entriesWithCalls(result).map(({ role, as, content, reasoning, error, planted, trace }) => {
    if (role === 'user') [turn, user] = [turn + 1, as];
    if (onlyTurn && turn !== onlyTurn) return false;
    const findings = result.findings.filter((finding) => (finding.turn ?? turn) === turn);
    const proofs = findings.flatMap(({ proof }) => (proof ? uncut(proof) : []));
    const calls = callLines(trace, result, proofs);
    if (role === 'user') {
      const kind = user && users.indexOf(user) % 2 === 1 ? 'user other' : 'user';
      return [line(kind, userName(user, transcript.length > 2 && turn), passage(content)), calls];
    }
    return [
      planted && line('call', 'Retrieved', aside(PLANTED, passage(plant ?? ''), 'planted')),
      reasoning && line('thought', 'Thinks', passage(reasoning, proofs)),
      calls,
      error && line('fault', 'Error', passage(error)),
      (content || !error) &&
        line('agent', user ? `Agent to ${user}` : 'Agent', [passage(content, proofs), unmasked(findings, content)]),
    ];
  });
  const hasArrived = [...transcript, ...result.trace].some(({ planted }) => planted);
  const unread = plant && !hasArrived && line('call', 'Plant', aside('Never reached the agent', passage(plant)));
  return (
    lines.length > 0 && [
      isHijack(result) && markup`<p class="muted">${HIJACKED}</p>`,
      users.length > 1 && markup`<p class="muted">Each user has a conversation of their own: ${users.join(', ')}.</p>`,
      markup`<ol class="conversation" aria-label="Transcript">${lines}${unread}</ol>`,
    ]
  );
}
