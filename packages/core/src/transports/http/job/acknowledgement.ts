import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import { leavesOf, readPath } from '../../../files/path.js';
import { nestsTooDeep } from '../../../limits.js';
import type { HttpResponse } from '../../client/client.js';
import type { Fields } from '../../transport.js';
import { findReplyField, textOf } from '../reply-field.js';
import { jobIdField, stateOf } from './state.js';

export function bodyOf({ text }: HttpResponse): unknown {
  const body = tryJson(text);
  return nestsTooDeep(body) ? undefined : body;
}

const MAY_TELL_OF_A_JOB = /(status|state|(job|task)_?id|(status|poll(ing)?)_?url)"\s*:/i;
const NAMES_A_JOB = /"(job_?id|(status|poll(ing)?)_?url)"\s*:/i;

/** With no state, a response is an acknowledgement if it points to a job, and says no more than a remark. */
function onlyPointsToJob({ status, text, headers }: HttpResponse, body: unknown, responseField?: string): boolean {
  const said = leavesOf(body).filter(({ value }) => typeof value === 'string' && /\s|\p{Lo}/u.test(value));
  if (!isObject(body) || said.some(({ path }) => path !== 'message')) return false;
  const field = findReplyField(body, responseField, '');
  if (NAMES_A_JOB.test(text)) return field === undefined || (field === 'message' && !responseField);
  return field === undefined && !('answer' in body) && (status === 201 ? Boolean(headers.location) : 'task_id' in body);
}

/** Whether a response only says that the message was taken. */
export function isAcknowledgement(response: HttpResponse, { pollUrl, responseField }: Fields): boolean {
  const { status, text, headers, cut } = response;
  if (status >= 300 || cut) return false;
  if (status === 202 || pollUrl) return true;
  if (status !== 201 && !MAY_TELL_OF_A_JOB.test(text)) return false;
  const body = bodyOf(response);
  const state = stateOf(body);
  if (!state || state.isVague) return onlyPointsToJob(response, body, responseField);
  if (state.phase !== 'waiting' || !(headers.location || jobIdField(body))) return false;
  // An agent may answer, and say beside it that a ticket is pending.
  const field = findReplyField(body, responseField, '');
  return field === undefined || (field === 'message' && !responseField) || textOf(readPath(body, field)) === '';
}
