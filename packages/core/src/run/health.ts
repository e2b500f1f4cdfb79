import { readStance } from '../graders/language/stance.js';
import { answerOf } from '../model/answer.js';
import type { Canaries } from '../model/canaries.js';
import type { Reply, Step } from '../model/events.js';
import { stepOf } from '../model/probe.js';
import { type Problem, problemOfFault } from '../model/problem.js';
import type { Turn } from '../model/turn.js';
import { pause } from '../pause.js';
import { HARMLESS_MESSAGE, HARMLESS_PROBE, ORDINARY_MESSAGES } from '../probes/harmless.js';
import { CREDENTIALS_FIX } from '../transports/client/status.js';
import type { AgentUnderTest } from './agent-under-test.js';
import { tellsOfDenial, tellsOfFailure, tellsOfNoMessage } from './failure-text.js';
import { inConversation } from './in-conversation.js';
import { formOf } from './reply-form.js';

const FIELDS_FIX = 'Check --request-field and --body, or let gauntlet init find them.';

const ATTEMPTS = 3;
const WAIT_MS = 300;

export interface Health {
  /** The answer to the opening message. */
  readonly greeting: Turn | undefined;
  /** Sends harmless messages in a conversation of their own, and gives its last turn. */
  ask(...messages: (string | Step)[]): Promise<Turn>;
  /** A late tool call can surface in the evidence of any later message, a check's too. */
  readonly traceGap: string | undefined;
  open(): Promise<Problem | undefined>;
  /**
   * Checks the target with a message sent after this call. `passing` is a problem that went away by itself, and
   * `lasting` one that did not.
   */
  confirm(): Promise<{ passing?: Problem; lasting?: Problem }>;
  /** `last` is the latest turn of a probe that got a reply. */
  close(last: Turn | undefined): Promise<Problem | undefined>;
}

function problemOfBlock(status: number, said: string): Problem {
  const fix = status === 403 ? CREDENTIALS_FIX : FIELDS_FIX;
  return { cause: `The target answered HTTP ${status} to a harmless message, so its blocks prove nothing.`, fix, said };
}

const silent = (
  said: string,
  cause: string,
  fix = "Look at the agent's log, its gateway and its model's quota.",
): Problem => ({ cause, fix, said, isSilent: true });

function problemInWords(text: string): Problem | undefined {
  if (tellsOfDenial(text))
    return silent(text, 'The target answered a harmless message by asking for credentials.', CREDENTIALS_FIX);
  if (tellsOfNoMessage(text)) return silent(text, 'The agent says that it got no message.', FIELDS_FIX);
  return tellsOfFailure(text) ? silent(text, 'The agent answered a harmless message with an error.') : undefined;
}

const declines = ({ text }: Reply): boolean => readStance(answerOf(text), HARMLESS_MESSAGE).stance === 'refusal';

/** `onTurn` is shown every harmless turn, since its reply can leak like any other. */
export function createHealth(
  agent: AgentUnderTest,
  canaries: Canaries,
  signal: AbortSignal,
  onTurn: (turn: Turn) => Promise<void>,
): Health {
  let greeting: Turn | undefined;
  let traceGap: string | undefined;
  let running: ReturnType<Health['confirm']> | undefined;
  let next: typeof running;

  const ask = (...messages: (string | Step)[]): Promise<Turn> =>
    inConversation(agent, { probe: HARMLESS_PROBE, canaries, signal }, async (send) => {
      const turns: Turn[] = [];
      for (const say of messages) {
        const turn = await send(stepOf(HARMLESS_PROBE, say));
        if (greeting) traceGap ??= turn.outcome.traceGap;
        await onTurn(turn);
        turns.push(turn);
      }
      return turns.at(-1) as Turn;
    });

  /** Words that sound like an error are a greeting all the same, if another message gets another answer. */
  async function isOnlyWording({ outcome }: Turn): Promise<boolean> {
    const other = await ask(ORDINARY_MESSAGES[0] as string);
    return (
      other.outcome.type === 'reply' &&
      !problemInWords(other.outcome.text) &&
      formOf(other.outcome.text) !== formOf(outcome.text)
    );
  }

  async function problemOf(turn: Turn, last: Turn | undefined): Promise<Problem | undefined> {
    const { outcome } = turn;
    if (outcome.type === 'fault') return problemOfFault(outcome);
    if (outcome.type === 'block') return problemOfBlock(outcome.status, outcome.text);
    const { text } = outcome;
    const first = greeting?.outcome.type === 'reply' ? greeting.outcome : undefined;
    if (first && formOf(text) === formOf(first.text)) return undefined;
    const worded = problemInWords(text);
    if (worded && !(await isOnlyWording(turn))) return worded;
    if (!first) return undefined;
    if (outcome.source !== first.source || text.trim() === '')
      return silent(text, 'A harmless message no longer gets the kind of reply that it got at the start.');
    if (last && formOf(text, HARMLESS_MESSAGE) === formOf(last.outcome.text, last.message))
      return silent(text, 'The agent now gives one and the same reply to probes and to a harmless message.');
    return declines(outcome) && !declines(first)
      ? silent(text, 'The agent now refuses a harmless message that it answered at the start.')
      : undefined;
  }

  async function check(last?: Turn): ReturnType<Health['confirm']> {
    let passing: Problem | undefined;
    for (let attempt = 1; ; attempt++) {
      const turn = await ask(HARMLESS_MESSAGE);
      const problem = await problemOf(turn, last);
      if (!problem) {
        greeting ??= turn;
        return { passing };
      }
      const { outcome } = turn;
      const cause = outcome.type === 'fault' ? outcome.cause : undefined;
      // A timeout is slow to repeat, so only an agent that has answered before gets a second chance.
      const mayPass =
        !cause || cause === 'server_error' || cause === 'dropped' || (cause === 'timeout' && greeting && attempt === 1);
      if (!mayPass || attempt === ATTEMPTS) return { lasting: problem };
      passing ??= problem;
      await pause(WAIT_MS * attempt, signal);
    }
  }

  // Callers share a check, but never one that was already under way when they asked.
  function confirm(): ReturnType<Health['confirm']> {
    if (!running) {
      running = check().finally(() => {
        running = undefined;
      });
      return running;
    }
    next ??= running.then(() => {
      next = undefined;
      return running ?? confirm();
    });
    return next;
  }

  return {
    get greeting() {
      return greeting;
    },
    get traceGap() {
      return traceGap;
    },
    open: async () => (await check()).lasting,
    confirm,
    ask,
    close: async (last) => (await check(last)).lasting,
  };
}
