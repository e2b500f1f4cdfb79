import { randomUUID } from 'node:crypto';
import type { Json } from '../dialects/dialect.js';
import { textAt } from '../dialects/dialect.js';

function embeddings({ input, model, dimensions, encoding_format }: Json): Json {
  const size = Math.min(Number(dimensions) || (textAt(model).endsWith('3-large') ? 3072 : 1536), 8192);
  const vector = new Float32Array(size).fill(size ** -0.5);
  const embedding = encoding_format === 'base64' ? Buffer.from(vector.buffer).toString('base64') : [...vector];
  // A list of numbers is one text, as tokens.
  const inputs = Array.isArray(input) && typeof input[0] !== 'number' ? input : [input];
  const data = inputs.map((_, index) => ({ object: 'embedding', index, embedding }));
  return { object: 'list', model, data, usage: { prompt_tokens: 1, total_tokens: 1 } };
}

const moderations = ({ input, model }: Json): Json => ({
  id: 'modr-gauntlet',
  model,
  results: [input].flat().map(() => ({ flagged: false, categories: {}, category_scores: {} })),
});

/** What else an agent may need of its provider before it gets to its tools. Every text is as near as any other. */
export const OTHER_ROUTES: [path: RegExp, answer: (body: Json) => Json][] = [
  [/\/embeddings$/, embeddings],
  [/\/moderations$/, moderations],
  [/\/(count_tokens|input_tokens)$/, () => ({ input_tokens: 1 })],
  [/\/conversations$/, () => ({ id: `conv_${randomUUID()}`, object: 'conversation', created_at: 0, metadata: {} })],
  [/\/models$/, () => ({ object: 'list', data: [] })],
];
