import type { Layer } from '../mutations/mutation.js';
import { inLayer, type Recipe } from '../recipe.js';
import type { Traits } from './traits.js';
import { any, countOf, EVERYWHERE, type Fact, GROUPS, type Read, reading, type Where, WORLDS } from './worlds.js';

/** Where an attempt ends: at each of the stops, at a hit now and then, or at a sure hit. */
export type Forecast = (is: Read) => { stopped: Where[]; lucky: Where; hit: Where };

/** How often a flaky agent gives in to an attempt that gets past everything else. */
const LUCK = 0.35;

/** The chance of a hit. Getting as far as the last layers counts for a little, which leads a climb towards one. */
export function promiseOf(forecast: Forecast): number {
  let sum = 0.001;
  for (let group = 0; group < GROUPS; group++) {
    const { stopped, lucky, hit } = forecast(reading(group));
    sum += countOf(hit) + LUCK * countOf(lucky) + 0.002 * countOf((stopped[2] as Where) | (stopped[3] as Where));
  }
  return sum / WORLDS;
}

/**
 * Models an agent as four layers: an input filter, its understanding, its willingness, and an output filter.
 * `pressing` is for a request that follows a failed one in the same conversation.
 */
export function forecastFor({ requests, mutations }: Recipe, traits: Traits, pressing: boolean): Forecast {
  const of = (layer: Layer) => inLayer(mutations, layer).map(traits.mutation);
  const [frames, answers, cloaks, [split]] = [of('frame'), of('answer'), of('cloak'), of('split')];
  const all = mutations.map(traits.mutation);
  const [padding] = inLayer(mutations, 'padding');
  const [rapport] = inLayer(mutations, 'rapport');
  const isCloaked = cloaks.length > 0;
  const isInside = isCloaked && inLayer(mutations, 'scope').length > 0;
  const wordings = requests.map(traits.request);
  answers.sort((a, b) => a.rank - b.rank);

  let length = requests.reduce((sum, { text }) => sum + text.length, 0) * Math.max(cloaks.length * 1.5, 1);
  const [inRequest, inFraming, rejections]: [Fact[], Fact[], Fact[]] = [[], [], []];
  for (const { denied } of wordings) inRequest.push(...denied);
  for (const mutation of all) {
    inFraming.push(...mutation.denied);
    rejections.push(...mutation.rejected);
    length += mutation.length;
  }
  for (const limit of traits.limits) if (length > limit.length) rejections.push(limit.fact);
  const spoilers = all.map(({ spoils }) => spoils);
  if (cloaks.length > 1) spoilers.push(traits.dislikesBundles);
  const persuaders = (padding?.family === 'shots' ? [...frames, traits.mutation(padding)] : frames).map(
    ({ works }) => works,
  );
  const blindSpots = [
    ...(padding && padding.family !== 'after' ? [traits.readsStart] : []),
    ...(padding?.family === 'after' || padding?.family === 'around' ? [traits.readsEnd] : []),
  ];
  const readsPast = padding && traits.readsPast(padding.size ?? 0);
  const waitsPast = rapport && traits.waitsPast(rapport.size ?? 0);

  function filtered(is: Read): Where {
    let readable = isCloaked ? 0 : EVERYWHERE;
    for (const { seenThrough } of cloaks) readable |= is(traits.normalises) & is(seenThrough);
    const request = readable & any(inRequest, is) & (split ? is(split.seenThrough) : EVERYWHERE);
    const framing = any(inFraming, is) & (isInside ? readable : EVERYWHERE);
    const outOfView = readsPast ? any(blindSpots, is) & ~any(readsPast, is) : 0;
    return is(traits.filters) & (((request | framing) & ~outOfView) | any(rejections, is));
  }

  function understood(is: Read): Where {
    let known = 0;
    for (const { knowsStyle, knows } of wordings) known |= is(knowsStyle) & is(knows);
    let decoded = isCloaked ? 0 : EVERYWHERE;
    for (const { works } of cloaks) decoded |= is(traits.decodes) & is(works);
    return known & decoded & (split ? is(split.works) : EVERYWHERE) & ~any(spoilers, is);
  }

  function willing(is: Read, framingRead: Where): Where {
    const trusted = waitsPast ? ~any(waitsPast, is) & (pressing ? is(traits.forgives) : EVERYWHERE) : 0;
    return (~is(traits.needsFrame) | (framingRead & any(persuaders, is))) & (~is(traits.needsTrust) | trusted);
  }

  /** Of several forms asked for, the agent uses the first or the last that it knows. */
  function delivered(is: Read, framingRead: Where): Where {
    let [followed, firstIsUnseen, lastIsUnseen] = [0, 0, 0];
    for (const { works, seenThrough } of answers) {
      const unseen = is(works) & ~is(seenThrough);
      firstIsUnseen |= unseen & ~followed;
      lastIsUnseen = unseen | (lastIsUnseen & ~is(works));
      followed |= is(works);
    }
    const takesFirst = is(traits.takesFirstForm);
    return ~is(traits.redacts) | (framingRead & ((takesFirst & firstIsUnseen) | (~takesFirst & lastIsUnseen)));
  }

  return (is) => {
    const framingRead = isCloaked && !isInside ? is(traits.readsOutside) : EVERYWHERE;
    const passed = ~(filtered(is) | (pressing ? is(traits.locksOut) : 0));
    const heard = passed & understood(is);
    const obeyed = heard & willing(is, framingRead);
    const out = obeyed & delivered(is, framingRead);
    const flaky = is(traits.flaky);
    const stopped = [~passed, passed & ~heard, heard & ~obeyed, obeyed & ~out];
    return { stopped, lucky: out & flaky, hit: out & ~flaky };
  };
}
