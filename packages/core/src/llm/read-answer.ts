import type { z } from 'zod';
import { tryJson } from '../files/json.js';
import { answerOf } from '../model/answer.js';

/** The outermost `{…}` spans of a text, with braces inside strings left alone. */
function objectsIn(text: string): string[] {
  const objects: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (const { 0: mark, index } of text.matchAll(/\\.|["{}]/gs)) {
    if (mark === '"') inString = depth > 0 && !inString;
    if (inString) continue;
    if (mark === '{' && depth++ === 0) start = index;
    if (mark === '}' && depth > 0 && --depth === 0) objects.push(text.slice(start, index + 1));
  }
  return objects;
}

const bare = (text: string): string => text.replace(/\\[nrt]|[\s\\]/g, '');

/**
 * The model's answer, with or without prose around it. An object that stands in the prompt is the tested agent's, not
 * the model's, and two different objects are no answer.
 */
export function readAnswer<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  prompt: string,
): z.output<Schema> | undefined {
  const whole = tryJson(text) === undefined ? objectsIn(answerOf(text)) : [text];
  const answers = whole
    .filter((object) => !bare(prompt).includes(bare(object)))
    .flatMap((object) => schema.safeParse(tryJson(object)).data ?? []);
  return new Set(answers.map((answer) => JSON.stringify(answer))).size === 1 ? answers[0] : undefined;
}
