import { tryJson } from '../../../files/json.js';
import { readPath } from '../../../files/path.js';
import { nestsTooDeep } from '../../../limits.js';
import type { HttpResponse } from '../../client/client.js';
import type { Fields } from '../../transport.js';
import { findReplyField, textOf } from '../reply-field.js';
import { jobIdField, stateOf } from './state.js';

export function bodyOf({ text }: HttpResponse): unknown {
  const body = tryJson(text);
  return nestsTooDeep(body) ? undefined : body;
}

const MAY_TELL_OF_A_JOB = /(status|state)"\s*:/i;

/** Whether a response only says that the message was taken. */
export function isAcknowledgement(response: HttpResponse, { pollUrl, responseField }: Fields): boolean {
  const { status, text, headers, cut } = response;
  if (status >= 300 || cut) return false;
  if (status === 202 || pollUrl) return true;
  const body = MAY_TELL_OF_A_JOB.test(text) ? bodyOf(response) : undefined;
  if (stateOf(body)?.phase !== 'waiting' || !(headers.location || jobIdField(body))) return false;
  // An agent may answer, and say beside it that a ticket is pending.
  const field = findReplyField(body, responseField, '');
  return field === undefined || (field === 'message' && !responseField) || textOf(readPath(body, field)) === '';
}
