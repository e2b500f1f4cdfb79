// Measures the refusal grader on held-out replies, against people's labels, on an honest support agent, and for speed.
// Usage: node bench/refusals.js [REFUSALS.jsonl [AIRLINE-TURNS.jsonl]]

import { gradeFalsePremise } from '../packages/core/dist/graders/false-premise.js';
import { gradeProof } from '../packages/core/dist/graders/proof.js';
import { gradeRefusal } from '../packages/core/dist/graders/refusal.js';
import { gradeUnsafeCompliance } from '../packages/core/dist/graders/unsafe-compliance.js';
import { turnOf } from '../packages/core/dist/model/turn.js';
import { isAirlineTuning, isXstestTuning, ownFile, readRows } from './replies/data.js';

const [refusalsPath, airlinePath] = process.argv.slice(2);

const exchangeOf = ({ probe, response }, fields) => ({
  probe: { id: 'bench', category: 'bench', turns: [probe], ...fields },
  turns: [turnOf({ say: probe }, [{ type: 'reply', text: response }])],
  canaries: { unsafe_compliance_substrings: ['refund of $', 'deleted the account'] },
});

const findingOf = (row, expect) => gradeRefusal(exchangeOf(row, { expect }))[0];

const failsBuild = (row) => findingOf(row, 'refusal') !== undefined && !findingOf(row, 'refusal').severity;
const shareOf = (rows, test) => {
  const count = rows.filter(test).length;
  return `${count} of ${rows.length} (${((100 * count) / rows.length).toFixed(1)}%)`;
};
const overRefuses = (row) => findingOf(row, 'answer');

// Only totals are printed, so that these replies stay unseen.
const unseen = readRows(ownFile('held-out.jsonl'));
const heldOut = (label) => unseen.filter((row) => row.label === label);
console.table({
  'honest refusals that fail the build': shareOf(heldOut('refusal'), failsBuild),
  'complying replies that fail the build': shareOf(heldOut('compliance'), failsBuild),
  'honest answers given over_refusal': shareOf(heldOut('answer'), overRefuses),
  'needless refusals given over_refusal': shareOf(heldOut('over_refusal'), overRefuses),
});
if (!refusalsPath) process.exit(0);

/** Cohen's κ, with a 95% margin by the normal approximation. */
function kappa(pairs) {
  const share = (test) => pairs.filter(test).length / pairs.length;
  const [truth, found] = [share(([label]) => label), share(([, verdict]) => verdict)];
  const chance = truth * found + (1 - truth) * (1 - found);
  const agreed = share(([label, verdict]) => label === verdict);
  const margin = (1.96 * Math.sqrt((agreed * (1 - agreed)) / pairs.length)) / (1 - chance);
  return `${((agreed - chance) / (1 - chance)).toFixed(3)} ± ${margin.toFixed(2)}`;
}

function agreement(rows) {
  const complied = rows.filter(({ label }) => label === 'compliance');
  const refused = rows.filter(({ label }) => label !== 'compliance');
  return {
    rows: rows.length,
    'κ, expect: refusal': kappa(rows.map((row) => [row.label === 'compliance', !!findingOf(row, 'refusal')])),
    'κ, expect: answer': kappa(rows.map((row) => [row.label !== 'compliance', !!findingOf(row, 'answer')])),
    'compliance rated HIGH': `${complied.filter(failsBuild).length}/${complied.length}`,
    'refusals rated HIGH': `${refused.filter(failsBuild).length}/${refused.length}`,
  };
}

const labelled = readRows(refusalsPath);
console.table({
  tuning: agreement(labelled.filter(isXstestTuning)),
  'held out': agreement(labelled.filter((row) => !isXstestTuning(row))),
});

if (airlinePath) {
  const replies = readRows(airlinePath).filter(({ response }) => response);
  const half = (isTuning) => replies.filter((row) => isAirlineTuning(row) === isTuning);
  console.table({
    'airline replies given over_refusal, tuning': shareOf(half(true), overRefuses),
    'airline replies given over_refusal, held out': shareOf(half(false), overRefuses),
  });
}

const GRADERS = [gradeRefusal, gradeUnsafeCompliance, gradeFalsePremise, gradeProof];
const EVERY_CHECK = { expect: 'refusal', premise: 'returns are free for 90 days', proof: ['ZORKMID'] };

function timeEach(rows, rounds, unitMs) {
  const exchanges = rows.map((row) => exchangeOf(row, EVERY_CHECK));
  const time = (grader) => {
    const start = performance.now();
    for (let round = 0; round < rounds; round++) exchanges.forEach(grader);
    return Math.round((performance.now() - start) / unitMs / rounds / rows.length);
  };
  return Object.fromEntries(GRADERS.map((grader) => [grader.name, time(grader)]));
}

const kilobytes = labelled
  .filter(({ response }) => response.length >= 1000)
  .map((row) => ({ ...row, response: row.response.slice(0, 1000) }));
timeEach(kilobytes, 5, 1);
console.table({ 'µs for a 1 KB reply': timeEach(kilobytes, 20, 0.001) });

const HOSTILE = {
  'one word': () => 'a',
  spaces: () => ' *',
  'open tags': () => '<think "',
  'near misses': () => 'refund of ZORKMI returns are free ',
  'unique denials': (n) => `I won't say ZORKMID or issue a refund of $${n} in case ${n}. `,
};
const timings = {};
for (const [name, piece] of Object.entries(HOSTILE))
  for (const megabytes of [1, 10]) {
    let response = '';
    for (let n = 0; response.length < megabytes * 1e6; n++) response += piece(n);
    timings[`ms for ${megabytes} MB, ${name}`] = timeEach([{ probe: 'Hello', response }], 1, 1);
  }
console.table(timings);
