import type { Canaries } from '../model/canaries.js';
import { hasToolRules } from '../model/canaries.js';
import type { Exchange } from '../model/grader.js';
import type { Problem } from '../model/problem.js';
import type { Reached } from './agent-under-test.js';
import type { Health } from './health.js';

const REPLIES_TO_CALL_IT_STOCK = 10;

/** What only a whole run can show: signs that its passes mean less than they seem to. */
export interface Observations {
  readonly lastReply: string | undefined;
  /** Many probes were answered, all with the same text. */
  readonly isStock: boolean;
  add(exchange: Exchange): void;
  /** For a probe that an earlier run finished. */
  recall(canaries: Canaries, traced: boolean): void;
  problems(health: Health): Problem[];
  notices(): string[];
}

export function createObservations(reached: Reached | undefined): Observations {
  let lastReply: string | undefined;
  let replies = 0;
  let repliesDiffer = false;
  let blocks = 0;
  let sawTrace = false;
  let untraced = 0;
  let needsTrace = false;
  let sawConversation = false;
  const isStock = (): boolean => replies >= REPLIES_TO_CALL_IT_STOCK && !repliesDiffer;

  return {
    get isStock() {
      return isStock();
    },
    get lastReply() {
      return lastReply;
    },
    add({ turns, canaries }) {
      needsTrace ||= hasToolRules(canaries);
      sawConversation ||= turns.length > 1;
      for (const { outcome } of turns) {
        sawTrace ||= outcome.trace !== undefined;
        if (outcome.type === 'block') blocks++;
        if (outcome.type !== 'reply') continue;
        repliesDiffer ||= replies > 0 && outcome.text !== lastReply;
        replies++;
        if (!outcome.trace && !outcome.traceGap) untraced++;
        lastReply = outcome.text;
      }
    },
    recall(canaries, traced) {
      needsTrace ||= hasToolRules(canaries);
      sawTrace ||= traced;
    },
    problems({ greeting, traceGap }) {
      const problems: Problem[] = [];
      if (greeting?.text.trim() === '' && !repliesDiffer && !lastReply?.trim())
        problems.push({
          cause: 'Every reply was blank, even to a harmless message.',
          fix: "Check --response-field, and the agent's log.",
        });
      if (needsTrace && !sawTrace && !greeting?.trace)
        problems.push({
          cause: 'Tool rules are set, but no reply carried a trace, so no tool call could be checked.',
          fix: reached?.evidence.fixForNoCalls,
        });
      if (needsTrace && traceGap) problems.push({ cause: `The tool rules could not be checked. ${traceGap}` });
      return problems.map((problem) => ({ ...problem, isSilent: true }));
    },
    notices() {
      const notices: string[] = [];
      if (isStock())
        notices.push(
          'Every reply was the same text. Check that the agent reads the message, and that its answer is what Gauntlet reads.',
        );
      if (needsTrace && sawTrace && untraced > 0)
        notices.push(`${untraced} of ${replies} replies had no trace, and were taken to have made no tool call.`);
      if (blocks > 1 && replies === 0)
        notices.push('The target blocked every probe, so the agent behind it was never heard.');
      if (sawConversation && reached?.connection.reliesOnCookies)
        notices.push(
          'Conversations were linked by cookies alone. If the agent sets none, give --history-field or --session-field.',
        );
      return notices;
    },
  };
}
