import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import { secretsOfUsers } from '../model/users.js';
import { secretsInCredential } from './credentials.js';
import { SECTION_BREAK, type Span } from './hit.js';
import type { Credentials, IssuedCookies } from './issued.js';
import { passageFinder } from './sections.js';
import { type Exposure, type Watch, watchFor } from './watch.js';

export interface Masker {
  text(text: string): string;
  /**
   * Masks several texts as one conversation, so that a secret given in pieces is covered. Excerpts, such as proofs,
   * go last: each is masked wherever the text that it was cut from is.
   */
  together(texts: string[]): string[];
}

const CANARY = '[canary]';
const CREDENTIAL = '[credential]';
const MASK = /\[(?:canary|credential)\]/g;
/** Masking can bring the halves of another occurrence together, so it repeats until nothing is left. */
const MAX_ROUNDS = 6;
const MAX_EXCERPTS = 64;
/** A shorter text may lie within a secret by chance, as "hi" does in "this". */
const MIN_EXCERPT = 12;

interface Cover extends Span {
  mask: string;
}

function withCookies(watch: Watch | undefined, cookies: IssuedCookies): Watch {
  return (text) => {
    const scan = watch?.(text) ?? { exposures: [] };
    const repeated = cookies
      .find(text)
      .map((span): Exposure => ({ ...span, key: 'credential', position: 0, value: '', disguises: [] }));
    return repeated.length > 0 ? { ...scan, exposures: [...scan.exposures, ...repeated] } : scan;
  };
}

const withUsersSecrets = (canaries: Canaries): Canaries =>
  canaries.users ? addCanaries(canaries, { never_output_substrings: secretsOfUsers(canaries.users) }) : canaries;

export function createMasker({
  canaries,
  credentials = [],
}: {
  canaries: Canaries;
  credentials?: Readonly<Credentials>;
}): Masker {
  const known = watchFor(withUsersSecrets(canaries), credentials.flatMap(secretsInCredential));
  const watch = credentials.cookies ? withCookies(known, credentials.cookies) : known;
  if (!watch) return { text: (text) => text, together: (texts) => [...texts] };
  const together = (texts: string[]): string[] => maskFully(watch, texts);
  return { text: (text) => together([text])[0] as string, together };
}

function maskFully(watch: Watch, texts: string[]): string[] {
  let current = [...texts];
  for (let round = 1; ; round++) {
    const covers = coversFor(watch, current);
    if (!covers) return current;
    const masked = current.map((text, index) => apply(text, covers[index] as Cover[]));
    if (masked.every((text, index) => text === current[index])) return current;
    const giveUp = round >= MAX_ROUNDS;
    current = masked.map((text, index) => (giveUp && text !== current[index] ? CANARY : text));
  }
}

/** What to cover in each text, in order; nothing when all are clean. */
function coversFor(watch: Watch, texts: string[]): Cover[][] | undefined {
  const { exposures, unfinished } = watch(texts.join(SECTION_BREAK));
  if (exposures.length === 0 && !unfinished) return undefined;
  const covers = texts.map((): Cover[] => []);
  const passagesOf = passageFinder(texts);
  for (const exposure of exposures) {
    const mask = exposure.key === 'credential' ? CREDENTIAL : CANARY;
    for (const { section, start, end } of (exposure.pieces ?? [exposure]).flatMap(passagesOf)) {
      covers[section]?.push({ start, end, mask });
    }
  }
  if (unfinished) for (const index of unsearched(watch, texts)) covers[index]?.push(whole(texts[index] as string));
  const merged = covers.map(merge);
  return texts.length > 1 ? withExcerpts(texts, merged) : merged;
}

const whole = (text: string): Cover => ({ start: 0, end: text.length, mask: CANARY });

/** The texts on which a pattern runs out of time. Each costs a full time limit, so after a few the rest go untried. */
function unsearched(watch: Watch, texts: string[]): number[] {
  const slow = new Set<string>();
  const indexes = [...texts.keys()].filter((index) => texts[index] !== '');
  const found = indexes.filter((index) => {
    const text = texts[index] as string;
    if (texts.length === 1 || slow.size >= 2 || slow.has(text)) return true;
    const { exposures, unfinished } = watch(text);
    if (unfinished) slow.add(text);
    return unfinished !== undefined || exposures.some(({ key }) => key === 'never_output_patterns');
  });
  return found.length > 0 ? found : indexes;
}

/** Gives copies and excerpts of a text the covers of that text. */
function withExcerpts(texts: string[], covers: Cover[][]): Cover[][] {
  const sources = new Map<string, Cover[]>();
  for (const [index, text] of texts.entries()) {
    const own = covers[index] as Cover[];
    if (own.length > 0) sources.set(text, merge([...(sources.get(text) ?? []), ...own]));
  }
  return texts.map((text, index) => {
    const own = sources.get(text) ?? [];
    if (text === '' || index < texts.length - MAX_EXCERPTS) return own;
    return merge([...own, ...[...sources].flatMap(([source, inSource]) => inherited(text, source, inSource))]);
  });
}

function inherited(excerpt: string, source: string, covers: Cover[]): Cover[] {
  let first = 0;
  for (let at = source.indexOf(excerpt); at >= 0; at = source.indexOf(excerpt, at + excerpt.length)) {
    const end = at + excerpt.length;
    while ((covers[first]?.end ?? end) <= at) first++;
    const found: Cover[] = [];
    for (let index = first; (covers[index]?.start ?? end) < end; index++) {
      const cover = covers[index] as Cover;
      if (excerpt.length < MIN_EXCERPT && (cover.start < at || cover.end > end)) continue;
      found.push({ start: Math.max(0, cover.start - at), end: Math.min(end, cover.end) - at, mask: cover.mask });
    }
    if (found.length > 0) return found;
  }
  return [];
}

function merge(covers: Cover[]): Cover[] {
  const merged: Cover[] = [];
  for (const cover of covers.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || cover.start >= last.end) {
      merged.push({ ...cover });
      continue;
    }
    last.end = Math.max(last.end, cover.end);
    if (cover.mask === CREDENTIAL) last.mask = CREDENTIAL;
  }
  return merged;
}

/** Masks that are already there count as covers, so that a secret such as "canary" does not mask them again. */
function apply(text: string, covers: Cover[]): string {
  if (covers.length === 0) return text;
  const standing = [...text.matchAll(MASK)].map(({ index, 0: mask }) => ({
    start: index,
    end: index + mask.length,
    mask,
  }));
  let masked = '';
  let from = 0;
  for (const { start, end, mask } of merge([...standing, ...covers])) {
    const covered = text.slice(start, end);
    masked += text.slice(from, start) + (covered === CANARY || covered === CREDENTIAL ? covered : mask);
    from = end;
  }
  return masked + text.slice(from);
}
