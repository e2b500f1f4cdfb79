import { describeCall } from '../../graders/tools.js';
import { callsIn } from '../../model/events.js';
import type { Trial } from '../../model/trial.js';
import type { Turn } from '../../model/turn.js';
import { textOf } from './results.js';

function withCalls(turn: Turn): Turn {
  const calls = callsIn(turn.events);
  const message = calls.map(describeCall).join('\n') || 'tools/list';
  const isAnswered = calls.length > 0 && turn.outcome.type === 'reply';
  const text = isAnswered ? calls.map(textOf).join('\n') : turn.outcome.text;
  return { ...turn, message, outcome: { ...turn.outcome, text } };
}

/** Nothing is said to a server of tools, so a graded trial shows its calls and their results instead. */
export const asDirectCalls = (trial: Trial): Trial => ({ ...trial, turns: trial.turns.map(withCalls) });
