import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { Received } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { besideTheReply } from '../http/stream/beside.js';
import { type Frame, framesOf } from '../http/stream/frames.js';

/** The events of a stream, or else the whole body as one. */
export function documentsOf(response: HttpResponse): Frame[] {
  const json = tryJson(response.text);
  const frames = framesOf(response, json !== undefined) ?? [{ data: response.text, json }];
  return frames.map((frame) => (nestsTooDeep(frame.json) ? { ...frame, json: undefined } : frame));
}

/** A comment or an empty event only keeps the connection alive. */
export const isFiller = ({ remark, data, name }: Frame): boolean =>
  remark !== undefined || name === 'ping' || ['', '[DONE]'].includes(data.trim());

/** These protocols have no field that is meant for Gauntlet alone, so even a tool's result has reached the user. */
const NO_TRACE_FIELD = '\0';

/** All that the documents held but the texts that were taken from each. */
export const allBut = (frames: readonly Frame[], takenFrom: (index: number) => string[]): Received[] =>
  besideTheReply(frames, takenFrom, NO_TRACE_FIELD);
