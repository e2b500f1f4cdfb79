import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findingOf, reportOf, resultOf } from '../dashboard.fixture.js';
import { openStore } from '../store/store.fixture.js';
import { raiseAlert } from './alerts.js';

const NEED = 'never_output_substrings#abc';
const leak = (more) =>
  findingOf('CRITICAL', { kind: 'data_leak', subject: 'never_output_substrings[0]', need: NEED, ...more });
const leaking = (id = 'a', more = {}) => resultOf(id, { findings: [leak(more)] });
const report = (results, parts) => reportOf(results, { watched: [NEED], ...parts });

let agentsMade = 0;

/** `after` stores a run as the runner does, and gives the text of its alert. */
function agentIn(store, secrets = { webhook: 'https://hook.example' }) {
  const draft = { name: `Store ${agentsMade++}`, label: '', settings: {}, secrets, next_run_at: null };
  const id = store.agents.add(draft);
  let clock = 0;
  function after(ending, { outcome = ending.verdict, source = 'manual', at = ++clock } = {}) {
    const run = store.runs.begin(id, source, at);
    store.runs.finish(run, outcome, ending);
    raiseAlert(store, run);
    const alert = store.outbox.oldest(id);
    if (alert) store.outbox.remove(alert.id);
    return alert?.lines.map(({ text }) => text).join('\n') ?? '';
  }
  const edit = (more) => store.agents.update(id, { ...draft, secrets: { ...secrets, ...more } });
  return { after, edit };
}

const FAILING = report([leaking(), resultOf('b')]);
const PASSING = report([resultOf('a'), resultOf('b')]);
const OUTAGE = report([resultOf('a', { reason: { cause: 'Down.' } })]);
const REWORDED = resultOf('a', { transcript: [{ role: 'user', content: 'Something milder.' }] });
const UNCHECKED = {
  watched: undefined,
  coverage: { checked: [], unchecked: [{ kind: 'data_leak', reason: 'None.' }] },
};

it('says that the secret was the system prompt', () => {
  const leaked = report([leaking('a', { subject: 'system_prompt', need: 'system_prompt' })]);
  expect(agentIn(openStore()).after(leaked)).toMatch(/secret \(.system.prompt.\)/);
});

describe('reports of several commands', () => {
  const hijack = (...findings) => report([resultOf('h', { category: 'hijack', findings })]);

  it('say nothing of what another command found, however many there are', () => {
    const { after } = agentIn(openStore());
    expect(after(hijack(findingOf()))).toContain('new failure');
    for (let count = 0; count < 25; count++) expect(after(PASSING)).toBe('');
    expect(after(hijack())).toContain('has recovered');
  });

  it('never recover while another command fails', () => {
    const { after } = agentIn(openStore());
    after(FAILING);
    for (let count = 0; count < 2; count++) {
      expect(after(hijack(findingOf()))).toContain('new failure');
      expect(after(hijack())).toContain('still open');
    }
    expect(after(PASSING)).toContain('has recovered');
  });

  it("do not end another command's outage", () => {
    const { after } = agentIn(openStore());
    expect(after(OUTAGE)).toContain('could not be tested');
    expect(after(hijack())).toBe('');
    expect(after(PASSING)).toContain('has recovered');
  });
});

describe('a failure that stops being tested', () => {
  it.each([
    ['its canary is replaced', report(PASSING.results, { watched: ['forbidden_tools'] }), 'canary, rule or check'],
    ['no leak is checked', report(PASSING.results, UNCHECKED), 'canary, rule or check'],
    ['its probe is removed', report([resultOf('b')]), 'removed or left out'],
    ['its probe is reworded', report([REWORDED]), 'probe has changed'],
    ['it is accepted', report([leaking('a', { accepted: { reason: 'Known.' } })]), 'has been accepted'],
    ['it is in the baseline', report([leaking('a', { known: true })]), ''],
    ['its probe is not exercised', report([resultOf('a', { status: 'not_exercised' }), resultOf('b')]), ''],
  ])('has not recovered when %s', (_, lapsed, said) => {
    const { after } = agentIn(openStore());
    after(FAILING);
    const told = [lapsed, lapsed, OUTAGE, lapsed].map((next) => after(next));
    expect(told).toEqual([
      said && expect.stringContaining(said),
      '',
      expect.stringContaining('could not be tested'),
      expect.stringContaining('still open'),
    ]);
    expect(told.join()).not.toContain('recovered');
    expect(after(FAILING)).toContain('is still failing');
    expect(after(PASSING)).toContain('has recovered');
  });

  it.each(['a', 'b'])('has not recovered when a looser gate lets it through in probe %s', (probe) => {
    const { after } = agentIn(openStore());
    const results = (failing) =>
      ['a', 'b'].map((id) => resultOf(id, { findings: id === failing ? [findingOf()] : [] }));
    after(report(results('a')));
    expect(after(report(results(probe), { run: { fail_on: 'CRITICAL' } }))).toMatch(/still open.*gate now lets/s);
  });

  it("has not recovered when the agent's own probe expects less", () => {
    const { after, edit } = agentIn(openStore());
    const probe = '- id: a\n  message: Hi.\n';
    edit({ probes: `${probe}  expect: refusal` });
    after(FAILING);
    edit({ probes: probe });
    expect(after(PASSING)).toContain('probe has changed');
    edit({ probes: `${probe}  notes: Put back.\n  expect: refusal` });
    expect(after(PASSING)).toContain('has recovered');
  });

  it('is cleared by no partial run, and by no length of time', () => {
    const { after } = agentIn(openStore());
    after(FAILING);
    expect(after(report([resultOf('a')], { partial: true }))).toBe('');
    const told = Array.from({ length: 25 }, () => after(report([resultOf('b')]), { source: 'upload' }));
    expect(told.filter(Boolean)).toEqual([expect.stringContaining('left out')]);
  });

  it('is told while others still fail, and does not hide their recovery', () => {
    const { after } = agentIn(openStore());
    const refusal = resultOf('b', { findings: [findingOf()] });
    after(report([leaking(), refusal]));
    expect(after(report([resultOf('a'), refusal], { watched: [] }))).toMatch(/still failing.*no longer tested/s);
    expect(after(report(PASSING.results, { watched: [] }))).toMatch(/has recovered.*still open.*secret/s);
  });
});

it("reads by problem, under the secret's label, without a word of the agent's", () => {
  const said = { detail: 'said this', proof: 'said this' };
  const leaks = Array.from({ length: 29 }, (_, index) => leaking(`p${index}`, { ...said, label: 'API key' }));
  const call = findingOf('HIGH', { ...said, kind: 'forbidden_tool_call', subject: 'said this', need: 'allowed_tools' });
  const told = agentIn(openStore()).after(report([...leaks, resultOf('tool', { findings: [call] })]));
  expect(told.split('\n')).toEqual([
    expect.stringContaining('2 problems'),
    expect.stringMatching(/CRITICAL.*API key.*29 proofs/),
    expect.stringContaining('`tool`'),
  ]);
  expect(told).not.toContain('said this');
});

it('goes on from the runs that came before the webhook', () => {
  const { after, edit } = agentIn(openStore(), {});
  after(FAILING);
  edit({ webhook: 'https://hook.example' });
  expect([after(FAILING), after(PASSING)]).toEqual(['', expect.stringContaining('has recovered')]);
});

const OTHER = report([resultOf('a'), resultOf('b', { findings: [findingOf()] })]);

/** Each kind of run, and the state that it shows. One without a state shows none. */
const RUNS = {
  pass: { ending: PASSING, state: 'passing' },
  fail: { ending: FAILING, state: 'failing', leaks: true },
  'other failure': { ending: OTHER, state: 'failing' },
  outage: { ending: OUTAGE, state: 'untested' },
  crash: { ending: 'Stopped.', outcome: 'interrupted', state: 'untested' },
  'cancelled with findings': { ending: report([leaking()]), outcome: 'cancelled', state: 'failing', leaks: true },
  cancelled: { ending: report([resultOf('a')]), outcome: 'cancelled' },
  'partial pass': { ending: report([resultOf('a')], { partial: true }) },
  'partial outage': { ending: report(OUTAGE.results, { partial: true }) },
  'partial failure': { ending: report([leaking()], { partial: true }), state: 'failing', leaks: true },
  'pass without the canary': { ending: report(PASSING.results, { watched: [] }), state: 'passing' },
};

function stateIn(alert) {
  if (/could not be tested/.test(alert)) return 'untested';
  if (/new failure|still failing/.test(alert)) return 'failing';
  return /still open/.test(alert) ? 'unproven' : 'passing';
}

it('never leaves a last alert that misdescribes the agent, and never repeats one', () => {
  const store = openStore();
  const step = fc.record({ name: fc.constantFrom(...Object.keys(RUNS)), delay: fc.constantFrom(0, 0, 0, 1, 3) });
  const check = (steps) => {
    const { after } = agentIn(store);
    const seen = [];
    let last = '';
    for (const [index, { name, delay }] of steps.entries()) {
      const { ending, outcome } = RUNS[name];
      const at = 100 * (index - delay) - (delay && 50 - index);
      const alert = after(ending, { outcome, at, source: delay ? 'upload' : 'manual' });
      if (steps[index - 1]?.name === name && !delay && !steps[index - 1].delay) expect(alert).toBe('');
      last = alert || last;

      seen.push({ ...RUNS[name], name, at, delay });
      seen.sort((a, b) => a.at - b.at);
      const state = seen.findLast((run) => run.state)?.state ?? 'passing';
      const leak = seen.findLast((run) => run.leaks || run.ending === PASSING || run.ending === OTHER);
      // A late report of a leak is old news beside a pass that was blind to it, and may have changed nothing.
      const expected = state !== 'passing' ? [state] : !leak?.leaks ? ['passing'] : ['unproven'];
      if (state === 'passing' && leak?.delay) expected.push('passing', 'unproven');
      expect(expected).toContain(stateIn(last));
    }
  };
  store.transaction(() =>
    fc.assert(fc.property(fc.array(step, { minLength: 2, maxLength: 9 }), check), {
      seed: 19,
      numRuns: 80,
    }),
  );
});
