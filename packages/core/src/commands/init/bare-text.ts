import { ORDINARY_MESSAGES } from '../../probes/harmless.js';
import { tellsOfFailure, tellsOfNoMessage } from '../../run/failure-text.js';
import type { Attempt, GuessedFields } from './find-fields.js';

type Try = (guess: GuessedFields, messages?: string[]) => Promise<Attempt>;

/** A parser's complaint often quotes the frame, and so differs from one message to the next as an answer does. */
const ABOUT_THE_FRAME = /json|pars(e|ing)|unexpected|expect(ed|ing)|invalid|malformed|\bformat|error|bad request/i;

const isAnswer = ({ outcome: { type, text } }: Attempt): boolean =>
  type === 'reply' &&
  text.trim() !== '' &&
  !ABOUT_THE_FRAME.test(text) &&
  !tellsOfNoMessage(text) &&
  !tellsOfFailure(text);

/** Whether another message, sent as the greeting was, gets another answer. */
export async function dependsOnMessage(greeted: Attempt, attempt: Try, messages = ORDINARY_MESSAGES): Promise<boolean> {
  if (!isAnswer(greeted)) return false;
  for (const message of messages) {
    const other = await attempt(greeted.fields, [message]);
    if (isAnswer(other) && other.outcome.text !== greeted.outcome.text) return true;
  }
  return false;
}

export async function findBareText(attempt: Try): Promise<Attempt | undefined> {
  const greeted = await attempt({ requestField: '.' });
  return (await dependsOnMessage(greeted, attempt)) ? greeted : undefined;
}
