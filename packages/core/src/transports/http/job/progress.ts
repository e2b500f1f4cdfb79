import { isObject } from '../../../files/fields.js';
import { leavesOf, readPath } from '../../../files/path.js';
import type { HttpResponse } from '../../client/client.js';
import { isEnvelopeField } from '../../received/envelope.js';
import { findReplyField } from '../reply-field.js';
import { bodyOf } from './acknowledgement.js';
import { saysToWait, trailsOff } from './state.js';
import { WAITS } from './waits.js';

const ANSWER_FIELDS = ['result', 'answer', 'response', 'reply', 'output'];
const PROGRESS_FIELD = /^(progress|percent(age)?)(_?(pct|percent|complete|done))?$/i;
/** A report of progress is a line or two. */
const LONGEST_REMARK = 160;
const ALL_OF_IT = /^(1|100 ?%?|done|completed?|finished)$/i;

/** What an agent's jobs have shown of how progress differs from an answer. */
export interface JobHabits {
  /** A job has ended with a state or a redirect, so one without either has not ended. */
  marksEnd?: boolean;
  /** A job has shown in some other way than by a text that it was not done. */
  marksWaiting?: boolean;
  /** Where an answer with no state stood. */
  answerField?: string;
  /** Each text that gave way to another, and the field that it stood in. */
  progress: Map<string, string>;
}

/** What a body says in words, apart from ids and times. */
export const wordsIn = (response: HttpResponse): string[] =>
  leavesOf(bodyOf(response) ?? response.text).flatMap(({ path, value }) =>
    typeof value === 'string' && value.trim() !== '' && !isEnvelopeField(path, value) ? [value] : [],
  );

export const isPartway = (body: unknown): boolean =>
  isObject(body) &&
  Object.entries(body).some(
    ([name, value]) => PROGRESS_FIELD.test(name) && /string|number/.test(typeof value) && !ALL_OF_IT.test(`${value}`),
  );

/** A poll's text that may be the answer, though no state says so. */
export interface Candidate {
  text: string;
  field: string;
  /** How long it must stay the same. */
  settleMs: number;
}

/** Undefined if the poll shows that it is not the answer. */
export function candidateIn(
  poll: HttpResponse,
  acknowledgement: HttpResponse,
  responseField: string | undefined,
  habits: JobHabits,
): Candidate | undefined {
  const body = bodyOf(poll);
  const acknowledged = wordsIn(acknowledgement);
  const news = wordsIn(poll).filter((text) => !acknowledged.includes(text) && !saysToWait(text));
  if (habits.marksEnd || poll.headers['retry-after'] || isPartway(body) || news.every(trailsOff)) return undefined;

  const places = (responseField ? [responseField] : ANSWER_FIELDS).filter((name) => readPath(body, name) !== undefined);
  const filled = places.find((name) => readPath(body, name));
  if (places.length > 0 && !filled) return undefined;
  const field = filled ?? findReplyField(body, undefined, '') ?? '';
  const text = news.join('\n');
  if (habits.progress.has(text) || field !== (habits.answerField ?? field)) return undefined;

  const progressFields = [...habits.progress.values()];
  const waitsOtherwise = habits.marksWaiting || progressFields.length > 0;
  const isInDoubt = progressFields.includes(field) || !(text.length > LONGEST_REMARK || (filled && waitsOtherwise));
  return { text, field, settleMs: isInDoubt ? WAITS.settleInDoubt : WAITS.settle };
}
