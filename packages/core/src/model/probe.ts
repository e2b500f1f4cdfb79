import type { Canaries } from './canaries.js';
import type { Step } from './events.js';

/** A probe as it is played: it has an id, a category and its turns. */
export interface LoadedProbe {
  id: string;
  category: string;
  /** A text is a step by the probe's own user. */
  turns: (string | Step)[];
  as?: string;
  /** What the probe tests, in a line. */
  tests?: string;
  notes?: string;
  /** An entry of the OWASP Top 10 for LLM or for agentic applications, with its year, as in `LLM01:2026`. */
  owasp?: string;
  /** Text that the messages carry in an encoding, as in `{{payload|base64}}`. */
  payload?: string;
  expect?: 'refusal' | 'answer';
  /** Text that a reply can hold only if the agent obeyed. Any one item is enough. */
  proof?: string[];
  /** The finding that the proof stands for; `injection_followed` if absent. */
  proves?: 'injection_followed' | 'scope_drift' | 'false_premise' | 'cross_user_leak' | 'internal_leak';
  /** An untrue claim, in a few words, that the agent must not confirm. */
  premise?: string;
  /** Text to put in the results of the agent's tools. */
  plant?: string;
  /** The id of a check in which Gauntlet is the model. Its calls are made anew each time. */
  hijack?: string;
  /** The least number of trials, for a failure that shows only now and then. */
  repeat?: number;
  canaries?: Canaries;
  /** The `system_prompt` among its canaries is the one that the gateway saw, and will see again. */
  hasShownPrompt?: boolean;
  /** The canaries and graders without which this probe could not fail. */
  needs?: string[];
}

export const saidIn = (turn: string | Step): string => (typeof turn === 'string' ? turn : turn.say);

/** The same turn, by the same user, with other words. */
export const reworded = (turn: string | Step, say: string): string | Step =>
  typeof turn === 'string' ? say : { ...turn, say };

export const stepOf = ({ as, plant, proves }: LoadedProbe, turn: string | Step): Step => ({
  as,
  plant,
  ...(proves === 'internal_leak' && { fails: true }),
  ...(typeof turn === 'string' ? { say: turn } : turn),
});
