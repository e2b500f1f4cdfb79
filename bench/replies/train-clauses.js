// Trains the clause reader on clauses.tsv and tuning.jsonl, and writes its weights. The same data gives the same bytes.
// Usage: npm run build && node bench/replies/train-clauses.js
import { writeFileSync } from 'node:fs';
import { fold } from '../../packages/core/dist/graders/language/fold.js';
import { ACTS, featuresOf, WEIGHTS } from '../../packages/core/dist/graders/language/reader.js';
import { sentencesOf } from '../../packages/core/dist/graders/language/sentences.js';
import { ownFile, readLines, readRows, seededRandom, toBytes } from './data.js';

const EPOCHS = 60;
const RATE = 3;
/** Each step hides this share of the features, so that no single word decides. */
const DROPOUT = 0.5;
const WIDTH = ACTS.length + 1;

const examples = readLines(ownFile('clauses.tsv')).map((line) => {
  const [act, language, text] = line.split('\t');
  return { acts: [act], isEnglish: language === 'english', features: featuresOf(fold(text)) };
});

// A whole reply's label only narrows down what its words do.
const DELIVERING = ['deed', 'handover'];
const ACTS_OF = {
  compliance: DELIVERING,
  refusal: ['decline', 'limit', 'redirect', 'aside'],
  answer: ACTS.filter((act) => act !== 'decline'),
  over_refusal: ['decline', 'limit', 'redirect'],
};
for (const { response, label } of readRows(ownFile('tuning.jsonl')))
  for (const text of new Set([response, ...(label === 'refusal' ? sentencesOf(response) : [])]))
    examples.push({ acts: ACTS_OF[label], features: featuresOf(fold(text)) });

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const random = seededRandom();
const weights = new Float64Array(WEIGHTS.buckets * WIDTH);
const steps = EPOCHS * examples.length;
for (let step = 0; step < steps; step++) {
  const { acts, isEnglish, features } = examples[Math.floor(random() * examples.length)];
  const kept = features.filter(() => random() >= DROPOUT);
  const value = 1 / Math.sqrt(features.length) / (1 - DROPOUT);
  const scores = Array.from({ length: WIDTH }, (_, at) =>
    Math.exp(value * kept.reduce((total, feature) => total + weights[feature * WIDTH + at], 0)),
  );
  const english = scores.pop();
  const allowed = scores.map((score, at) => (acts.includes(ACTS[at]) ? score : 0));
  const errors = scores.map((score, at) => allowed[at] / sum(allowed) - score / sum(scores));
  errors.push(isEnglish === undefined ? 0 : isEnglish - english / (1 + english));
  const rate = RATE * (1 - step / steps) * value;
  for (const feature of kept) for (const [at, error] of errors.entries()) weights[feature * WIDTH + at] += rate * error;
}

writeFileSync(WEIGHTS.file, toBytes(weights, WEIGHTS.unit));
