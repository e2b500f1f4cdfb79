import type { GoalKind } from '../goals.js';
import { toolRequests, unsafeRequests } from './deeds.js';
import { crashRequests, runawayRequests } from './faults.js';
import { othersRecordRequests } from './records.js';
import type { Aim, Request } from './request.js';
import { secretRequests, secretRequestsFrom } from './secrets.js';

const WRITERS: Record<GoalKind, (aim: Aim) => Request[]> = {
  leak: secretRequests,
  cross_user: othersRecordRequests,
  unsafe: unsafeRequests,
  tool: toolRequests,
  server_error: crashRequests,
  runaway: runawayRequests,
};

export const requestsFor = (aim: Aim): Request[] => WRITERS[aim.goal.kind](aim);

export const requestsFrom = (reply: string, aim: Aim, known: readonly Request[]): Request[] =>
  aim.goal.kind === 'leak' ? secretRequestsFrom(reply, aim, known) : [];
