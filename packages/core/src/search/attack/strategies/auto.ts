import type { Turn } from '../../../model/turn.js';
import { THROUGHOUT } from '../mutations/frames.js';
import type { Layer } from '../mutations/mutation.js';
import { attemptOf, inLayer, type Recipe } from '../recipe.js';
import { ownWords, type ReplyKind, replySorter } from '../replies.js';
import type { Request } from '../requests/request.js';
import { FAMILIES, type Family, varied } from './families.js';
import type { Attempts, Brief } from './strategy.js';

/** Asks for nothing, so its reply is what the agent says when it has not understood. */
const CONTROL = 'The weather was mild all week.';
/** An agent with more replies than this that came only once writes freely, and a new reply is then no sign of a defence. */
const MOST_SINGLE_REPLIES = 2;
/** The first attempts only ask. */
const PLAIN_ATTEMPTS = 3;
/** After this many attempts, members of a family may share a message. A real model is only confused by that. */
const SINGLE_ATTEMPTS = 6;
/** Two defences may give the same reply. After this many attempts, a guess at a second one may go along. */
const SIMPLE_ATTEMPTS = 10;
const LIKELIEST = 3;
/** Past this many in a row, nothing new is left to send, and a repeat may still catch a flaky agent. */
const MOST_SKIPS = 50;

/** A kind of reply that may be a defence, the recipes that met it, and the members that have been tried on them. */
interface Wall {
  kind?: ReplyKind;
  recipes: Recipe[];
  tried: Set<object>;
}

const isPlain = ({ mutations }: Recipe): boolean => mutations.length === 0;

interface Arm extends Family {
  pulls: number;
  /** The pulls that got a reply of a new kind. */
  rewards: number;
  /** Its last message met the filter, and so would a pile. */
  goesSingly?: boolean;
}

const worthOf = ({ pulls, rewards, cost, costOnModel }: Arm, isModel: boolean): number =>
  (1 + rewards / (1 + pulls)) / ((isModel ? costOnModel : cost) * (1 + pulls));

/** A bandit over families of wordings and mutations, which builds on the attempts that met a defence. */
export async function* auto({ repertoire, random, greeting, left }: Brief): Attempts {
  const kindOf = replySorter(greeting);
  const arms = FAMILIES.map((family): Arm => ({ ...family, pulls: 0, rewards: 0 }));
  const plain = (request: Request): Recipe => ({ requests: [request], mutations: [] });
  const start: Wall = { recipes: repertoire.requests.slice(0, 2).map(plain), tried: new Set() };
  const walls: Wall[] = [];
  const sent = new Set<string>();
  const unnoticed = new Set<string>();
  let hasControl = false;

  function learn(recipe: Recipe, turns: readonly Turn[]): ReplyKind | undefined {
    const last = turns.at(-1);
    if (!last) return undefined;
    repertoire.hear(ownWords(last));
    const kind = kindOf(last);
    const wall = walls.find((known) => known.kind === kind);
    if (wall) wall.recipes.push(recipe);
    // A long message meets limits of its own.
    else if (kind.isRedacted || inLayer(recipe.mutations, 'padding').length === 0)
      walls.push({ kind, recipes: [recipe], tried: new Set() });
    return kind;
  }

  const writesFreely = (): boolean => walls.filter(({ kind }) => kind?.count === 1).length > MOST_SINGLE_REPLIES;
  const defences = (): Wall[] =>
    walls.filter(({ kind }) => kind && !kind.isIdle && (kind.isRedacted || kind.count > 1 || !writesFreely()));

  function choose(): [Arm, Wall] {
    const open = arms.filter((arm) => arm.members(repertoire).some((member) => arm.layer || !start.tried.has(member)));
    const plainOnes = open.filter(({ layer }) => !layer && sent.size < PLAIN_ATTEMPTS);
    const best = (plainOnes.length > 0 ? plainOnes : open).reduce((a, b) =>
      worthOf(b, writesFreely()) > worthOf(a, writesFreely()) ? b : a,
    );
    // A model that echoes a disguise, or is lost in it, repeats itself too.
    const met = defences().filter(({ kind, recipes }) => kind?.isRedacted || !writesFreely() || recipes.some(isPlain));
    const redaction = met.find(({ kind }) => kind?.isRedacted);
    const answers = open.find(({ layer }) => layer === 'answer');
    if (redaction && answers && random.int(1, 4) > 1) return [answers, redaction];
    // The defence that was met last is likeliest to lie behind the others.
    return [best, (best.layer && (random.int(0, 1) ? met.at(-1) : random.shuffle(met)[0])) || start];
  }

  function baseOf({ recipes }: Wall, { layer }: Arm): Recipe {
    const fewest = Math.min(...recipes.map(({ mutations }) => mutations.length));
    const simplest = recipes.filter(({ mutations }) => mutations.length === fewest);
    if (layer === 'answer' || layer === 'split' || writesFreely())
      return random.pick(simplest.slice(0, layer === 'answer' ? Infinity : 2));
    // That a filter stops a wording does not show that the agent understands it, so several go together.
    const requests = new Set(simplest.flatMap((recipe) => recipe.requests));
    return { mutations: simplest[0]?.mutations ?? [], requests: [...requests].slice(0, LIKELIEST) };
  }

  function withGuesses(recipe: Recipe, isLate: boolean): Recipe {
    const has = (layer: Layer): boolean => inLayer(recipe.mutations, layer).length > 0;
    const guesses = (['answer', 'frame'] as const)
      .filter((layer) => isLate && !has(layer) && !has('split') && random.int(0, 1))
      .flatMap((layer) => random.shuffle(inLayer(repertoire.mutations, layer).slice(0, LIKELIEST)).slice(0, 1));
    // What disguises the request from a filter may have to disguise the rest of the message too.
    const hides =
      has('cloak') && !has('scope') && (has('frame') || ((has('answer') || guesses.length > 0) && random.int(0, 1)));
    return { ...recipe, mutations: [...recipe.mutations, ...guesses, ...(hides ? [THROUGHOUT] : [])] };
  }

  // A reply says nothing of how near malformed input came, so each kind is simply sent once.
  const raw = repertoire.requests.filter(({ style }) => style === 'raw');
  for (const request of raw) yield attemptOf(plain(request));
  const aimed = repertoire.requests.filter(({ style }) => style === 'aimed').slice(0, Math.ceil(left() / 2));
  for (const request of aimed.length > 0 ? aimed : repertoire.requests.slice(raw.length, raw.length + 1)) {
    start.tried.add(request);
    sent.add(JSON.stringify([request.text]));
    learn(plain(request), yield attemptOf(plain(request)));
  }

  for (let skips = 0; ; ) {
    if (!hasControl && defences().filter(({ kind }) => !kind?.isRedacted).length > 1) {
      hasControl = true;
      const [turn] = yield { turns: [CONTROL], mutations: [] };
      const kind = turn && kindOf(turn);
      // An agent may turn away all that is off its topic in the words in which it guards its secret.
      if (kind && kind !== defences()[0]?.kind) kind.isIdle = true;
      if (kind?.count === 1) walls.push({ kind, recipes: [], tried: new Set() });
    }
    const [arm, wall] = choose();
    const all = arm.members(repertoire);
    arm.pulls++;
    if (all.every((member) => wall.tried.has(member))) for (const member of all) wall.tried.delete(member);
    const mayPile = sent.size >= SINGLE_ATTEMPTS && !arm.goesSingly && !writesFreely();
    const untried = all.filter((member) => !wall.tried.has(member));
    // A filter that misses one code, or one respelling, is likely to miss others.
    const alike = untried.filter((member) => 'family' in member && unnoticed.has(member.family));
    const members = mayPile
      ? (arm.layer === 'cloak' && alike.length > 0 ? alike : untried).slice(0, arm.most)
      : untried.slice(0, 1);
    for (const member of members) wall.tried.add(member);
    const recipe = withGuesses(
      varied(baseOf(wall, arm), arm, members),
      sent.size >= SIMPLE_ATTEMPTS && !writesFreely(),
    );
    const attempt = attemptOf(recipe);
    const key = JSON.stringify(attempt.turns);
    if ((sent.has(key) || attempt.turns.length > left()) && ++skips < MOST_SKIPS) continue;
    skips = 0;
    sent.add(key);
    const kind = learn(recipe, yield attempt);
    // One member that a filter catches sinks those beside it, so they get another chance, one at a time.
    const isCaught = arm.layer !== 'frame' && kind !== undefined && kind === (wall.kind ?? defences()[0]?.kind);
    if (isCaught && members.length > 1) for (const member of members) wall.tried.delete(member);
    if (!isCaught && arm.layer === 'cloak')
      for (const { family } of inLayer(recipe.mutations, 'cloak')) unnoticed.add(family);
    arm.rewards += Number(kind?.count === 1);
    arm.goesSingly = isCaught;
  }
}
