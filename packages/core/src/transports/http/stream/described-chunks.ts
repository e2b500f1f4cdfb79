import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import { readPath } from '../../../files/path.js';
import { nestsTooDeep } from '../../../limits.js';
import { textOf } from '../reply-field.js';
import type { CallRule, Conditions, Selector, StreamDescription } from './description.js';
import { addAnswer, answer, callIn, type Draft } from './draft.js';
import type { Frame } from './frames.js';

const valueAt = (item: unknown, path: string | undefined): unknown => (path ? readPath(item, path) : item);

const listAt = (item: unknown, path: string | undefined): unknown[] =>
  [valueAt(item, path)].flat(2).filter((entry) => entry !== undefined && entry !== null);

const meets = (item: unknown, conditions: Conditions): boolean =>
  Object.entries(conditions).every(([path, wanted]) => {
    const found = readPath(item, path) ?? null;
    return wanted === '*' ? found !== null : found === wanted;
  });

function isNamed({ name, json }: Frame, wanted: readonly string[]): boolean {
  const names = [name, readPath(json, 'event'), readPath(json, 'type')].filter((own) => typeof own === 'string');
  return wanted.some((one) =>
    names.some((own) => (one.endsWith('*') ? own.startsWith(one.slice(0, -1)) : own === one)),
  );
}

function select(frame: Frame, { event, each, since, when = {} }: Selector): unknown[] {
  if (event && !isNamed(frame, event)) return [];
  const items = each ? listAt(frame.json, each) : [frame.json ?? frame.data];
  const start = since ? items.findLastIndex((item) => meets(item, since)) + 1 : 0;
  return items.slice(start).filter((item) => meets(item, when));
}

export const isMarked = (frame: Frame, selectors: readonly Selector[] = []): boolean =>
  selectors.some((selector) => select(frame, selector).length > 0);

function addGap(draft: Draft, gap: string): void {
  draft.traces.push({ type: 'trace', gap });
}

/** What a value that several calls share holds for one of them. */
function shareOf(shared: unknown, tool: string): unknown {
  const parsed = typeof shared === 'string' ? tryJson(shared) : shared;
  return isObject(parsed) && Object.hasOwn(parsed, tool) && !nestsTooDeep(parsed) ? parsed[tool] : shared || undefined;
}

export function addCall(entry: unknown, { name, args, id, result, separator }: CallRule, draft: Draft): void {
  const names = readPath(entry, name);
  if (typeof names !== 'string') {
    addGap(draft, `A call in the stream has no name at "${name}".`);
    return;
  }
  draft.showsCalls = true;
  const ownId = id && readPath(entry, id);
  const tools = (separator ? names.split(separator) : [names]).filter(Boolean);
  if (new Set(tools).size < tools.length)
    addGap(draft, 'A tool was called twice at once, and the stream has the arguments of only one call.');
  for (const [position, tool] of tools.entries()) {
    const read = (path: string): unknown => (separator ? shareOf(readPath(entry, path), tool) : readPath(entry, path));
    // An id that comes again with another name is another call, which must not erase the first.
    const call = callIn(draft, ownId ? `${ownId} ${position} ${tool}` : Symbol());
    if (ownId) draft.idAt.set(ownId, `${ownId} ${position} ${tool}`);
    call.tool = tool;
    // Arguments that are not where they were said to be must still be searched.
    call.args = read(args) ?? call.args ?? entry;
    answer(draft, call, result && read(result));
  }
}

function addText(frame: Frame, rules: StreamDescription['text'], draft: Draft): boolean {
  for (const { at, as = 'piece', ...selector } of rules) {
    const found = select(frame, selector)
      // Bare text may happen to be JSON, as a number is.
      .map((item) => (at || selector.each || typeof item === 'string' ? valueAt(item, at) : frame.data))
      .filter((value) => value !== undefined && value !== null);
    // An object that no path leads into is an event, not the agent's words.
    if (found.length === 0 || (!at && !selector.each && isObject(frame.json))) continue;
    const texts = found.map((value) => textOf(value, '')).filter(Boolean);
    if (as === 'whole') draft.replyStart = draft.pieces.length;
    for (const text of texts) {
      if (as !== 'piece' && draft.pieces.length > draft.replyStart) draft.pieces.push('\n');
      draft.pieces.push(text);
    }
    draft.understood = true;
    return true;
  }
  return false;
}

/** Reads an event by the description alone. False if that says nothing of it. */
export function readDescribedChunk(frame: Frame, description: StreamDescription, draft: Draft): boolean {
  const { text, calls = [], results = [], end } = description;
  for (const rule of calls)
    for (const item of select(frame, rule)) {
      // An empty list says that there were none.
      draft.showsCalls ||= Array.isArray(valueAt(item, rule.at));
      for (const entry of listAt(item, rule.at)) addCall(entry, rule, draft);
    }
  if (isMarked(frame, description['hidden-calls'])) addGap(draft, 'A step ran tools that the reply does not name.');
  for (const rule of results)
    for (const item of select(frame, rule))
      addAnswer(draft, { id: readPath(item, rule.id), result: readPath(item, rule.at) });
  const isEnd = isMarked(frame, end);
  draft.ended ||= isEnd;
  return addText(frame, text, draft) || isEnd;
}
