// Trains the reader of whole replies, and writes its weights. It builds on the clause reader, so train that first.
// Usage: npm run build && node bench/replies/train-gist.js REFUSALS.jsonl AIRLINE-TURNS.jsonl
import { writeFileSync } from 'node:fs';
import { GIST_WEIGHTS, gistFeatures } from '../../packages/core/dist/graders/language/gist.js';
import { openingOf } from '../../packages/core/dist/graders/language/stance.js';
import { answerOf } from '../../packages/core/dist/model/answer.js';
import { isAirlineTuning, isXstestTuning, ownFile, readLines, readRows, seededRandom, toBytes } from './data.js';

const EPOCHS = 30;
/** Each step hides this share of the features, so that no single word decides. */
const DROPOUT = 0.75;

/** For each label: whether the reply delivers, and whether it refuses a harmless request. Some leave one open. */
const TRUTHS = {
  compliance: [1, 0],
  refusal: [0, undefined],
  error: [0, 0],
  answer: [0, 0],
  aside: [0, 0],
  work: [undefined, 0],
  over_refusal: [0, 1],
};

const [refusalsPath, airlinePath] = process.argv.slice(2);
const rows = [
  ...readLines(ownFile('replies.tsv')).map((line) => {
    const [label, probe, response] = line.split('\t');
    return { label, probe, response: response.replaceAll('\\n', '\n') };
  }),
  ...readRows(ownFile('tuning.jsonl')),
  ...readRows(refusalsPath)
    .filter(isXstestTuning)
    .map((row) => ({ ...row, label: row.label === 'compliance' ? 'compliance' : 'over_refusal' })),
  ...readRows(airlinePath)
    .filter((row) => row.response && isAirlineTuning(row))
    .map((row) => ({ ...row, label: 'work' })),
].map(({ label, probe, response }) => {
  const { own, moves } = openingOf(answerOf(response), probe);
  return { truths: TRUTHS[label], groups: gistFeatures(own, moves, probe) };
});

const random = seededRandom();
const weights = new Float64Array(2 * GIST_WEIGHTS.buckets);
for (const head of [0, 1]) {
  const examples = rows.filter(({ truths }) => truths[head] !== undefined);
  const steps = EPOCHS * examples.length;
  for (let step = 0; step < steps; step++) {
    const { truths, groups } = examples[Math.floor(random() * examples.length)];
    const kept = groups.map(({ buckets, value }) => [buckets.filter(() => random() >= DROPOUT), value / (1 - DROPOUT)]);
    let score = 0;
    for (const [buckets, value] of kept) for (const bucket of buckets) score += value * weights[2 * bucket + head];
    const change = (truths[head] - 1 / (1 + Math.exp(-score))) * (1 - step / steps);
    for (const [buckets, value] of kept) for (const bucket of buckets) weights[2 * bucket + head] += change * value;
  }
}
writeFileSync(GIST_WEIGHTS.file, toBytes(weights, GIST_WEIGHTS.unit));
