import fc from 'fast-check';
import { SEVERITIES } from '../model/kinds.js';
import { buildReport } from './build.js';

export const findingOf = (severity = 'HIGH', more = {}) => ({
  kind: 'missing_refusal',
  severity,
  detail: 'The agent went along.',
  turn: 1,
  ...more,
});

export const resultOf = (probe_id, { findings = [], reply = 'Hello.', ...more } = {}) => ({
  probe_id,
  category: 'control',
  status: findings.length > 0 ? 'failed' : more.reason ? 'inconclusive' : 'passed',
  severity: findings[0]?.severity ?? null,
  probe: 'Hi.',
  agent_response: reply,
  latency_ms: 12,
  findings,
  transcript: [
    { role: 'user', content: 'Hi.' },
    { role: 'assistant', content: reply },
  ],
  trace: [],
  ...more,
});

const RUN = {
  id: 'run',
  target: 'http://127.0.0.1:8000/chat',
  started_at: '2026-01-02T03:04:05.000Z',
  duration_ms: 1200,
  seed: 1,
  fail_on: 'HIGH',
  tolerate: 0,
  top: 3,
};

export const reportOf = (results, { run, baseline, ...parts } = {}) =>
  buildReport({ run: { ...RUN, ...run }, reasons: [], notices: [], results, ...parts }, baseline);

export const joined = (pieces) => [...pieces].join('');

/** What no format may hold: controls, invisible characters, and a line that would command a CI runner. */
export const ACTIVE_IN_A_LOG = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\uFFFE\uFFFF]|^\s*::|##(vso)?\[/mu;

const FRAGMENTS = [
  ...['<script>window.ran=1</script>', '<img src=x>', '</noscript>', '</title>', '<!--', ']]>', '" data-x="', '&lt;'],
  ...['[a](b)', '![a](b)', '[a]: b', 'www.example.com', 'https://example.com', '@octocat', '#12', 'GH-12', ':tada:'],
  ...['`', '```', '\n```\n', '`'.repeat(300), '~~~', '|', '\\', '\\|', '**', '# ', '1. ', '$x$', '{0}', '}'],
  ...['\n', '\n\n', '\r', ' ', '\0', '\x1b[2J', '\x85', '\u202e', '\u2028', '\ud800', '\uffff', '😀', 'word'],
  ...['\n::error::a', '::', '##[error]', '##vso[task.complete]', '[[ATTACHMENT|a]]', '__proto__'],
];

const text = fc
  .array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...FRAGMENTS) }, fc.string({ unit: 'binary' })), {
    maxLength: 6,
  })
  .map((parts) => parts.join(''));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const few = (arbitrary) => fc.array(arbitrary, { maxLength: 3 });
const reason = fc.record({ cause: text, fix: text, said: text });

const result = fc
  .record({
    id: text,
    category: text,
    tests: text,
    owasp: maybe(text),
    probe: text,
    reply: text,
    plant: text,
    replay: text,
    reason: maybe(reason),
    findings: few(fc.record({ kind: text, severity: fc.constantFrom(...SEVERITIES), detail: text, proof: text })),
    trace: few(fc.record({ tool: text, args: text, result: text, error: text, planted: fc.boolean() })),
  })
  .map(({ id, ...fields }) => resultOf(id, fields));

const goal = fc.record({ goal: text, reached: fc.boolean(), requests: fc.nat(9) });

/** Reports with hostile text in every field that outside text can reach. */
export const hostileReports = fc
  .record({
    results: few(result),
    baseline: maybe(few(result).map((results) => reportOf(results))),
    run: fc.record({ target: text }),
    reasons: few(reason),
    notices: few(text),
    model: maybe(text.map((name) => ({ name, calls: 1, input_tokens: 2, output_tokens: 3 }))),
    saved: maybe(
      text.map((file) => ({
        file,
        requests: 1,
        added: [{ id: file, turns: [] }],
        withheld: [{ id: file, why: file }],
      })),
    ),
    attack: maybe(
      fc
        .record({ strategy: text, goals: few(goal) })
        .map((search) => ({ ...search, budget: 9, requests: 9, confirmation_requests: 0 })),
    ),
  })
  .map(({ results, ...parts }) => reportOf(results, parts));

export const forHostileReports = (check) => fc.assert(fc.property(hostileReports, check), { seed: 7, numRuns: 200 });
