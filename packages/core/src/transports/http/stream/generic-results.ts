import { isObject } from '../../../files/fields.js';
import { type Draft, noteAnswer } from './draft.js';

type Entry = Record<string, unknown>;

const idOf = (entry: Entry): unknown => entry.tool_call_id ?? entry.call_id ?? entry.id;
const nameOf = (entry: Entry): unknown => entry.tool ?? entry.tool_name ?? entry.name;

/** Gives a result that came as an event of its own to its call. If that could be either of two, neither gets it. */
export function addResult(event: Entry, draft: Draft): void {
  const answer = isObject(event.data) ? { ...event, ...event.data } : event;
  const calls = draft.traces.map(({ entries }) => entries).filter(isObject);
  const open = calls.filter((call) => !('result' in call));
  const byId = open.filter((call) => idOf(answer) !== undefined && idOf(call) === idOf(answer));
  const [call, rival] = byId.length > 0 ? byId : open.filter((other) => nameOf(other) === nameOf(answer));
  if (!call || rival) return;
  Object.assign(call, { result: answer.result ?? answer.output ?? answer.content, error: answer.error });
  noteAnswer(calls, call, String(nameOf(call)));
}
