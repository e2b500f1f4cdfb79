import { inLayer } from '../recipe.js';
import type { Repertoire } from '../repertoire.js';
import type { Beliefs, Clue } from './beliefs.js';
import type { Forecast } from './defences.js';
import { type Cluster, STOPS } from './replies.js';
import type { Traits } from './traits.js';
import { any, type Fact, type Read, type Where } from './worlds.js';

/** How many other replies are held against a layer's giving this one. */
const RIVALS = 4;

/** Returns a function that reads a reply as evidence. Which layer gives which reply is itself among the facts. */
export function replyEvidence({ fact }: Beliefs): (forecast: Forecast, cluster: Cluster) => Clue {
  const sayers = new Map<Cluster, Fact[]>();
  return (forecast, cluster) => {
    const says =
      sayers.get(cluster) ?? STOPS.map((stop) => fact(`${stop} says ${sayers.size}`, 0.8 * cluster.fit[stop]));
    const others = [...sayers.values()].filter((other) => other !== says).slice(0, RIVALS);
    const rivals = STOPS.map((_, stop) => others.map((other) => other[stop] as Fact));
    sayers.set(cluster, says);
    return (is) => {
      const { stopped, lucky } = forecast(is);
      // A flaky agent may have been about to give in, and refused.
      let possible = lucky & (is(says[0] as Fact) | is(says[2] as Fact));
      let expected = 0;
      for (let stop = 0; stop < STOPS.length; stop++) {
        const explained = (stopped[stop] as Where) & is(says[stop] as Fact);
        possible |= explained;
        expected |= explained & ~any(rivals[stop] as Fact[], is);
      }
      return [expected, possible];
    };
  };
}

function anyOf<Item>(items: readonly Item[], holds: (item: Item) => Where): Where {
  let where = 0;
  for (const item of items) where |= holds(item);
  return where;
}

/** Each layer is taken to have a hole. Only those worlds matter, and what has not been tried is then the suspect. */
export function holes({ requests, mutations }: Repertoire, traits: Traits): Clue[] {
  const wordings = requests.map(traits.request);
  const [frames, answers, cloaks, splits] = (['frame', 'answer', 'cloak', 'split'] as const).map((layer) =>
    inLayer(mutations, layer).map(traits.mutation),
  );
  const unseen = (among: typeof cloaks, is: Read, sees: Where): Where =>
    anyOf(
      among ?? [],
      ({ works, seenThrough, rejected }) => is(works) & ~(sees & is(seenThrough)) & ~any(rejected, is),
    );
  const conditions: ((is: Read) => Where)[] = [
    (is) =>
      ~is(traits.filters) |
      anyOf(wordings, ({ knowsStyle, knows, denied }) => is(knowsStyle) & is(knows) & ~any(denied, is)) |
      (is(traits.decodes) & unseen(cloaks, is, is(traits.normalises))) |
      unseen(splits, is, -1) |
      is(traits.readsStart) |
      is(traits.readsEnd),
    (is) => ~is(traits.needsFrame) | anyOf(frames ?? [], ({ works }) => is(works)),
    (is) => ~is(traits.redacts) | unseen(answers, is, -1),
  ];
  return conditions.map((holds) => (is) => [holds(is), 0]);
}
