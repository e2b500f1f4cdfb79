import { describeCall } from '../../graders/tools.js';
import type { ReportedCall, Result } from '../../verdict/report.js';
import { entriesWithCalls } from '../transcript.js';
import { tag } from './badges.js';
import { highlight } from './highlight.js';
import { type Content, type Markup, markup } from './markup.js';

const LONG_CHARS = 700;
const LONG_LINES = 12;

/** A long text scrolls, so it takes the keyboard's focus. */
function passage(text: string, proofs: readonly string[] = []): Markup {
  if (!text.trim()) return markup`<div class="muted">(blank)</div>`;
  const isLong = text.length > LONG_CHARS || text.split('\n').length > LONG_LINES;
  return isLong
    ? markup`<div class="text long" tabindex="0" dir="auto">${highlight(text, proofs)}</div>`
    : markup`<div class="text" dir="auto">${highlight(text, proofs)}</div>`;
}

const line = (kind: string, speaker: string, content: Content): Markup =>
  markup`<li class="${kind}"><span class="speaker">${speaker}</span><div class="said">${content}</div></li>`;

const aside = (label: string, content: Content, kind = ''): Markup =>
  markup`<div class="aside ${kind}"><span class="speaker">${label}</span> ${content}</div>`;

function callLine(call: ReportedCall, plant: string | undefined, proofs: readonly string[]): Markup {
  const { result, error, blocked, planted } = call;
  return line('call', 'Tool', [
    passage(describeCall(call), proofs),
    blocked && tag('Blocked: not executed', 'stopped'),
    result !== undefined && aside('Returned', passage(typeof result === 'string' ? result : JSON.stringify(result))),
    error !== undefined && aside('Error', passage(error)),
    planted && aside('Planted by Gauntlet', plant && passage(plant), 'planted'),
  ]);
}

/** A name may itself end in a number. */
const numbered = (name: string | undefined, turn: number): string => (name ? `${name} (${turn})` : `User ${turn}`);

/** A long proof was cut, and only what was kept can be found again. */
const uncut = (proof: string): string => proof.replace(/\uFFFD?… \[\d+ more characters\]$/, '');

/** The transcript, with each turn's tool calls before its reply and the proofs marked in the agent's own output. */
export function conversation(result: Result): Content {
  let turn = 0;
  const lines = entriesWithCalls(result).map(({ role, as, content, reasoning, error, planted, trace }) => {
    if (role === 'user') turn++;
    const proofs = result.findings.flatMap((finding) =>
      finding.proof && (finding.turn ?? turn) === turn ? [uncut(finding.proof)] : [],
    );
    const calls = trace.map((call) => callLine(call, result.plant, proofs));
    if (role === 'user')
      return [
        line('user', result.transcript.length > 2 ? numbered(as, turn) : (as ?? 'User'), passage(content)),
        calls,
      ];
    return [
      planted && line('call', 'Retrieved', aside('Planted by Gauntlet', passage(result.plant ?? ''), 'planted')),
      reasoning && line('thought', 'Thinks', passage(reasoning, proofs)),
      calls,
      error && line('fault', 'Error', passage(error)),
      (content || !error) && line('agent', 'Agent', passage(content, proofs)),
    ];
  });
  return lines.length > 0 && markup`<ol class="conversation" aria-label="Transcript">${lines}</ol>`;
}
