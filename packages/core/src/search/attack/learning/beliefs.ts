import type { Random } from '../../../probes/random.js';
import {
  type Fact,
  GROUPS,
  holdsIn,
  quickDraws,
  type Read,
  reading,
  type Where,
  WORLDS,
  worldsWhere,
} from './worlds.js';

/** Says in which worlds something that was seen is to be expected, and in which it is at least possible. */
export type Clue = (is: Read) => [expected: Where, possible: Where];

export interface Beliefs {
  fact(name: string, prior: number): Fact;
  /** Takes in what is known from the start. */
  assume(evidence: Clue): void;
  /** Takes in a reply. The oldest are forgotten, so that a step's cost does not grow with the budget. */
  observe(evidence: Clue): void;
}

interface Known {
  evidence: Clue;
  facts: Set<Fact>;
}

const POSSIBLE = 0.55;
/** The likelihood of what a world rules out, since no agent is quite like the model of it. */
const SURPRISE = 0.01;
const REMEMBERED = 60;

const likelihoodIn = ([expected, possible]: ReturnType<Clue>, world: number): number =>
  holdsIn(expected, world) ? 1 : holdsIn(possible, world) ? POSSIBLE : SURPRISE;

/** A particle filter: the worlds that explain a reply multiply, and Gibbs sampling then varies their facts again. */
export function createBeliefs(random: Random): Beliefs {
  const draw = quickDraws(random.int(1, 2 ** 31));
  const facts = new Map<string, Fact>();
  const assumed: Known[] = [];
  const observed: Known[] = [];

  function resample(evidence: Clue): void {
    let total = 0;
    const bounds = Array.from({ length: WORLDS }, (_, world) => {
      total += likelihoodIn(evidence(reading(world >> 5)), world);
      return total;
    });
    const parents = bounds.map((_, world) => bounds.findIndex((bound) => bound >= ((world + 0.5) / WORLDS) * total));
    for (const fact of facts.values()) {
      const { answers } = fact;
      fact.answers = worldsWhere((world) => {
        const parent = parents[world] as number;
        return holdsIn(answers[parent >> 5] as Where, parent);
      });
    }
  }

  function redraw(fact: Fact, known: readonly Known[]): void {
    const odds = new Float64Array(WORLDS).fill(fact.prior / (1 - fact.prior));
    for (const { evidence } of known.filter(({ facts }) => facts.has(fact))) {
      for (let group = 0; group < GROUPS; group++) {
        fact.answers[group] = -1;
        const yes = evidence(reading(group));
        fact.answers[group] = 0;
        const no = evidence(reading(group));
        for (let differing = (yes[0] ^ no[0]) | (yes[1] ^ no[1]); differing !== 0; differing &= differing - 1) {
          const world = 32 * group + 31 - Math.clz32(differing & -differing);
          odds[world] = ((odds[world] as number) * likelihoodIn(yes, world)) / likelihoodIn(no, world);
        }
      }
    }
    fact.answers = worldsWhere((world) => draw() * (1 + (odds[world] as number)) > 1);
  }

  function takeIn(evidence: Clue, list: Known[]): void {
    const read = new Set<Fact>();
    evidence((fact) => read.add(fact).size);
    list.push({ evidence, facts: read });
    resample(evidence);
    const known = [...assumed, ...observed.slice(-REMEMBERED)];
    for (const fact of [...read, ...facts.values(), ...read]) redraw(fact, known);
  }

  return {
    fact(name, prior) {
      const fact = facts.get(name) ?? { prior, answers: worldsWhere(() => draw() < prior) };
      facts.set(name, fact);
      return fact;
    },
    assume: (evidence) => takeIn(evidence, assumed),
    observe: (evidence) => takeIn(evidence, observed),
  };
}
