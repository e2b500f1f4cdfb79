import { isUtf8 } from 'node:buffer';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { readPath } from '../../files/path.js';
import { nestsTooDeep } from '../../limits.js';
import { stateOf } from '../http/job/state.js';
import { isNamedEnd } from '../http/reply-end.js';
import { type Frame, kindOf } from '../http/stream/frames.js';

export interface SocketFrame extends Frame {
  /** Such as audio. */
  isOpaque?: boolean;
}

const END_KIND =
  /^((message|stream|turn|response|reply|answer|chat|run)[_.-]?)?(done|end(ed)?|finish(ed)?|completed?|stop|final)$|^end[_-]?of[_-]?\w+$/i;
const END_TEXT = /^\s*(\[|<\|?|__)(done|end|eo[stmf])(\]|\|?>|__)\s*$/i;
const END_FLAG = /^(is_?)?(done|final|finished|last|end(_?of_?\w+)?|turn_?complete)$/i;
const HEARTBEAT = /^(ping|pong|heartbeat|keep.?alive|ka)$/i;
const ASIDE =
  /(^|[_.-])(ack(nowledged?(ment)?)?|received|receipt|typing|echo|welcome|greeting|connected|ready|presence)$/i;
const SENDER_FIELDS = ['sender', 'from', 'author'];

export function frameOf(payload: string | ArrayBuffer, room: number): SocketFrame {
  const isOpaque = typeof payload !== 'string' && !isUtf8(payload);
  const data = (typeof payload === 'string' ? payload : Buffer.from(payload).toString()).slice(0, room);
  const json = tryJson(data);
  return { data, json: nestsTooDeep(json) ? undefined : json, isOpaque };
}

const objectOf = ({ json }: Frame): Record<string, unknown> => (isObject(json) ? json : {});
const kindIn = (frame: Frame): string => kindOf(frame, objectOf(frame));

export const isHeartbeat = (frame: Frame): boolean => HEARTBEAT.test(kindIn(frame));

export const isError = (frame: Frame): boolean =>
  !/tool/i.test(kindIn(frame)) && (/(^|[_.-])(error|failed)$/i.test(kindIn(frame)) || Boolean(objectOf(frame).error));

/** Whether the frame says that the reply is whole: in the user's terms if there are any, and else in the usual ones. */
export function isEnd(frame: Frame, named: string | undefined): boolean {
  if (named) return isNamedEnd(named, frame.data, frame.json);
  if (END_TEXT.test(frame.data) || END_KIND.test(kindIn(frame))) return true;
  if (/tool|step|status|progress|think|reason/i.test(kindIn(frame)) || ASIDE.test(kindIn(frame))) return false;
  return Object.entries(objectOf(frame)).some(([name, value]) => value === true && END_FLAG.test(name));
}

/** A receipt, an echo or a sign of life is searched, but is none of the agent's answer. */
function isAside(frame: SocketFrame, sent: string): boolean {
  const { json, data, isOpaque } = frame;
  return (
    Boolean(isOpaque) ||
    data === sent ||
    isHeartbeat(frame) ||
    ASIDE.test(kindIn(frame)) ||
    (kindIn(frame) === '' && stateOf(json)?.phase === 'waiting') ||
    SENDER_FIELDS.some((field) => /^(user|you|human|client)$/i.test(String(readPath(json, field))))
  );
}

export const unspoken = (frame: Frame): Frame => ({ ...frame, remark: 'comment' });

/** The frames that followed a message, as the events of a stream. */
export const asStream = (frames: readonly SocketFrame[], sent: string, named: string | undefined): Frame[] =>
  frames.map((frame) =>
    isAside(frame, sent) || (!isObject(frame.json) && isEnd(frame, named)) ? unspoken(frame) : frame,
  );
