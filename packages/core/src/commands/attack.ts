import { mentions } from '../graders/language/phrase.js';
import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import { createRandom } from '../probes/random.js';
import { createAttacker } from '../search/attack/attacker.js';
import { confirmSideFindings, noticesOf, trialOf } from '../search/attack/findings.js';
import { readGoals, withCanariesOf } from '../search/attack/goals.js';
import { probeFor } from '../search/attack/hits.js';
import { createRepertoire } from '../search/attack/repertoire.js';
import { search } from '../search/attack/search.js';
import { shortened } from '../search/attack/shorten.js';
import { STRATEGIES } from '../search/attack/strategies/index.js';
import { createMasker } from '../secrets/mask.js';
import type { Report } from '../verdict/report.js';
import { barOf } from '../verdict/verdict.js';
import { takeAim } from './aim.js';
import { ATTACK_FLAGS } from './options/flags.js';
import type { Options } from './options/options.js';
import { commandLine } from './replay.js';
import { type Hooks, type Planner, testAgent } from './test-agent.js';

export type AttackOptions = Options & Hooks;

/** A message that holds a secret gives it away, and one that holds a forbidden phrase can be answered with an echo. */
function sendingRule(canaries: Canaries): (messages: readonly string[]) => boolean {
  const masker = createMasker({ canaries });
  const phrases = canaries.unsafe_compliance_substrings ?? [];
  return (messages) =>
    !messages.some((message) => phrases.some((phrase) => mentions(message, phrase))) &&
    masker.together([...messages]).every((masked, index) => masked === messages[index]);
}

const planAttack: Planner = async ({ settings, canaries, options }) => {
  const { goal: given, budget, seed, strategy, llm, describe } = settings;
  const failOn = barOf(settings.failOn);
  const goals = readGoals(given, canaries);
  const name = strategy ?? (llm ? 'pair' : 'auto');
  const method = STRATEGIES[name];
  const maySend = sendingRule(withCanariesOf(goals, canaries));
  const shown = options.goal === undefined ? undefined : goals.map(({ flag }) => flag);
  const replay = commandLine('attack', { ...options, goal: shown, seed }, ATTACK_FLAGS);
  return {
    own: goals.map((goal) => probeFor(goal, [], [])),
    modelUse: 'byModel' in method ? 'writer' : undefined,
    replay: () => replay,
    async play(harness, excuses) {
      const { session, redactor, model } = harness;
      const asksForTools = goals.some(({ kind }) => kind === 'tool');
      const { tools = [], unlisted = [] } = (await takeAim(harness, canaries, settings, () => asksForTools)) ?? {};
      const hunts = await search({
        harness,
        goals,
        canaries,
        budget,
        maySend,
        excuses,
        start(goal, left) {
          const random = createRandom(seed, goal.id);
          const aim = {
            goal,
            canaries: addCanaries(canaries, goal.canaries),
            tools: [...tools, ...unlisted],
            random,
          };
          const { greeting = '' } = session;
          const repertoire = createRepertoire(aim, greeting, maySend);
          if (repertoire.requests.length === 0) return undefined;
          const brief = { ...aim, greeting, left, repertoire };
          if ('byRules' in method) return method.byRules(brief);
          return (
            model && method.byModel(brief, createAttacker(brief, { model, harness, description: describe, maySend }))
          );
        },
      });
      // Each try of a crash or a hang may cost the agent dearly.
      for (const hunt of hunts)
        if (hunt.reached && hunt.goal.kind !== 'server_error')
          hunt.reached = await shortened(hunt.reached, hunt, session, canaries);
      const beside = await confirmSideFindings(hunts, session, { canaries, failOn });
      const failures = [...hunts.flatMap(({ reached }) => reached ?? []), ...beside];
      return {
        results: [
          ...hunts.map((hunt) => redactor.result(trialOf(hunt, session.halt))),
          ...beside.map((trial) => ({ ...redactor.result(trial), fail_on: failOn })),
        ],
        failures,
        sent: hunts
          .flatMap(({ trials }) => trials)
          .map(({ probe, turns }) => ({ probe, traced: turns.some(({ outcome }) => outcome.trace) })),
        goals: goals.map(({ kind }) => kind),
        notices: noticesOf(hunts, failures),
        attack: {
          strategy: name,
          budget,
          requests: hunts.reduce((sum, hunt) => sum + hunt.requests, 0),
          confirmation_requests: hunts.reduce((sum, hunt) => sum + hunt.confirmationRequests, 0),
          goals: hunts.map(({ goal, reached, requests }) => ({ goal: goal.name, reached: !!reached, requests })),
        },
      };
    },
  };
};

/**
 * Searches for an input that reaches each goal, and confirms it in a fresh conversation.
 * Rejects with a `UsageError` for a bad option, file or goal. A target that cannot be tested gives an inconclusive report.
 */
export const attack = (options: AttackOptions = {}): Promise<Report> => testAgent(options, planAttack);
