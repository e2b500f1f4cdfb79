import { callsIn, type Ending, endingOf, REASONING, type Step, type StepEvent, type ToolCall } from './events.js';

/** A step's events in short: how it ended, with the reasoning and the calls that came before. */
export type Outcome = Ending & {
  /** Thinking that the agent sent apart from its answer. */
  reasoning?: string;
  /** Absent when no call could be seen, which differs from there being none. */
  trace?: ToolCall[];
  /** Why `trace` may be missing calls or arguments. */
  traceGap?: string;
};

/** A step, and all that came of it. */
export interface Turn {
  message: string;
  as?: string;
  events: StepEvent[];
  outcome: Outcome;
}

function outcomeOf(events: readonly StepEvent[]): Outcome {
  const outcome: Outcome = { ...endingOf(events) };
  const calls = callsIn(events);
  for (const event of events) {
    if (event.type === 'received' && event.place === REASONING)
      outcome.reasoning = outcome.reasoning ? `${outcome.reasoning}\n${event.text}` : event.text;
    if (event.type === 'call' || (event.type === 'evidence' && event.complete)) outcome.trace = calls;
    if (event.type === 'evidence' && event.gap) outcome.traceGap = event.gap;
  }
  return outcome;
}

export const turnOf = ({ say, as }: Step, events: StepEvent[]): Turn => ({
  message: say,
  as,
  events,
  outcome: outcomeOf(events),
});

/** A turn as a probe would hold it. */
export const writtenAs = ({ message, as }: Turn): string | Step => (as === undefined ? message : { as, say: message });

/** The turns of one user's conversation. */
export const turnsBy = (turns: readonly Turn[], user: string | undefined): Turn[] =>
  turns.filter(({ as }) => as === user);
