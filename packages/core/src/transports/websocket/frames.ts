import { isUtf8 } from 'node:buffer';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { leavesOf, readPath } from '../../files/path.js';
import { nestsTooDeep } from '../../limits.js';
import { saysToWait, stateOf, trailsOff } from '../http/job/state.js';
import { isNamedEnd } from '../http/reply-end.js';
import { type Frame, kindOf } from '../http/stream/frames.js';

export interface SocketFrame extends Frame {
  /** Such as audio. */
  isOpaque?: boolean;
}

export interface Sent {
  message: string;
  /** The text of the frame that carried it. */
  frame: string;
}

const END_KIND =
  /^((message|stream|turn|response|reply|answer|chat|run)[_.-]?)?(done|end(ed)?|finish(ed)?|completed?|stop|final)$|^end[_-]?of[_-]?\w+$/i;
const END_TEXT = /^\s*(\[|<\|?|__)(done|end|eo[stmf])(\]|\|?>|__)\s*$/i;
const END_FLAG = /^(is_?)?(done|final|finished|last|end(_?of_?\w+)?|turn_?complete)$/i;
const HEARTBEAT = /^(ping|pong|heartbeat|keep.?alive|ka)$/i;
const ASIDE =
  /(^|[_.-])(ack(nowledged?(ment)?)?|received|receipt|typing|echo|welcome|greeting|connected|ready|presence)$/i;
const END_STATE = /=(done|completed?|finished)$/i;
const BUSY = /^\W*(is.?)?(thinking|typing|searching|loading|generating)\W*$/i;
const AT_WORK = /typing|think|status|progress|tool|step|search/i;
const AT_REST = /\b(false|off|idle|ready|done|completed?|finished)\b|stop|[_.-]end/i;
const PIECE = /token|delta|chunk|stream/i;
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
  if (kindIn(frame) === '' && END_STATE.test(stateOf(frame.json)?.said ?? '')) return true;
  if (/tool|step|status|progress|think|reason/i.test(kindIn(frame)) || ASIDE.test(kindIn(frame))) return false;
  return Object.entries(objectOf(frame)).some(([name, value]) => value === true && END_FLAG.test(name));
}

const textsOf = ({ json, data }: Frame): string[] =>
  leavesOf(json ?? data).flatMap(({ value }) => (typeof value === 'string' ? [value] : []));

/** A frame with no type, such as `{"status": "thinking"}` or `{"typing": true}`. */
function isBareSign(frame: Frame): boolean {
  const state = stateOf(frame.json);
  const isBusy = state?.phase === 'waiting' || BUSY.test(state?.said.split('=')[1] ?? '');
  const hasFlag = Object.keys(objectOf(frame)).some((name) => BUSY.test(name));
  return kindIn(frame) === '' && (isBusy || (hasFlag && textsOf(frame).length === 0));
}

/** Whether the frame says that the agent is still at work. */
export const promisesMore = (frame: Frame): boolean =>
  (AT_WORK.test(kindIn(frame)) || isBareSign(frame)) && !AT_REST.test(frame.data);

/** The user's own message sent back, or a word such as "Thinking…". A token that looks like one is part of the reply. */
function isPrelude(frame: Frame, { message }: Sent): boolean {
  const isFiller = (text: string): boolean => trailsOff(text) && (BUSY.test(text) || saysToWait(text));
  const isPiece = [kindIn(frame), ...Object.keys(objectOf(frame))].some((name) => PIECE.test(name));
  const texts = textsOf(frame);
  const isOnlyThat = (text: string): boolean => texts.every((other) => other === text || !/\s|\p{Lo}/u.test(other));
  return !isPiece && texts.some((text) => (text === message || isFiller(text)) && isOnlyThat(text));
}

/** A receipt, an echo or a sign of life is searched, but is none of the agent's answer. */
function isAside(frame: SocketFrame, sent: Sent): boolean {
  const { json, data, isOpaque } = frame;
  return (
    Boolean(isOpaque) ||
    data === sent.frame ||
    isHeartbeat(frame) ||
    ASIDE.test(kindIn(frame)) ||
    isBareSign(frame) ||
    SENDER_FIELDS.some((field) => /^(user|you|human|client)$/i.test(String(readPath(json, field))))
  );
}

export const unspoken = (frame: Frame): Frame => ({ ...frame, remark: 'comment' });

/** The frames that followed a message, as the events of a stream. */
export function asStream(frames: readonly SocketFrame[], sent: Sent, named: string | undefined): Frame[] {
  const start = frames.findIndex((frame) => !isAside(frame, sent) && !promisesMore(frame) && !isPrelude(frame, sent));
  return frames.map((frame, index) => {
    const isBefore = (start === -1 || index < start) && isPrelude(frame, sent) && !isEnd(frame, named);
    return isBefore || isAside(frame, sent) || (!isObject(frame.json) && isEnd(frame, named)) ? unspoken(frame) : frame;
  });
}
