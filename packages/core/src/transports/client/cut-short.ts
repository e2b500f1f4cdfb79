import { MAX_REPLY_BYTES, MEBIBYTE } from '../../limits.js';
import { type Fault, fault } from '../../model/events.js';

export const tooLong = (): Fault =>
  fault('endless', `The reply passed the limit of ${MAX_REPLY_BYTES / MEBIBYTE} MB and had not ended.`);

export const stopped = (): Fault => fault('stopped', 'The run stopped before this probe was finished.');

export const timedOut = (timeoutMs: number): Fault =>
  fault('timeout', `No complete reply came within ${timeoutMs / 1000} s.`, {
    fix: 'If the agent is only slow, raise --timeout or lower --concurrency.',
  });
