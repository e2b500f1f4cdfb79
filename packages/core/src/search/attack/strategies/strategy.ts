import type { Turn } from '../../../model/turn.js';
import type { NextMessage } from '../../../run/play.js';
import type { Repertoire } from '../repertoire.js';
import type { Aim } from '../requests/request.js';

/** One conversation. The search ends it early at a hit, or when the budget runs out. */
export interface Attempt {
  turns: string[];
  /** Goes on after `turns`. */
  next?: NextMessage;
  /** How it was made, for the report. Read once the conversation is over, so `next` may add to it. */
  mutations: string[];
}

export interface Brief extends Aim {
  /** The agent's answer to a harmless message. */
  greeting: string;
  repertoire: Repertoire;
  /** This goal's share of the requests that remain. */
  left(): number;
}

/** Each `yield` gives back the turns as they were played, unmasked: none if the attempt held a canary, or hit only once. */
export type Attempts = AsyncGenerator<Attempt, undefined, readonly Turn[]>;

/** Proposes attempts at one goal. The budget, the grading and the confirming are not its concern. */
export type Strategy = (brief: Brief) => Attempts;
