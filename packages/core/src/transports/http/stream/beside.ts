import { isObject } from '../../../files/fields.js';
import { readPath } from '../../../files/path.js';
import type { Received } from '../../../model/events.js';
import { type Leaf, leavesIn, parseExactly } from '../../received/leaves.js';
import { received } from '../../received/received.js';
import { type Frame, kindOf } from './frames.js';
import { joined } from './joined.js';

/** What one field held, event after event. */
interface Lane {
  place: string;
  kind: Leaf['kind'];
  /** Its texts mean nothing one by one. */
  isDelta: boolean;
  texts: string[];
}

const DELTA = /delta|partial/i;

function leavesOfFrame({ data, json, remark }: Frame, kind: string, traceField: string): Leaf[] {
  if (json === undefined) return [{ path: '', text: data, kind: remark === 'id' ? 'envelope' : 'text' }];
  const exact = /^\s*[[{]/.test(data) ? parseExactly(data, json) : json;
  return leavesIn(exact, kind === traceField ? exact : readPath(exact, traceField));
}

function eventsOf({ place, kind, isDelta, texts }: Lane): Received[] {
  const isEnvelope = kind === 'key' || kind === 'envelope';
  const distinct = new Set(texts);
  const apart = isDelta && kind === 'text' ? [] : [...distinct].map((text) => received(place, text, isEnvelope));
  if (kind !== 'text' || (distinct.size === 1 && !isDelta)) return apart;
  return [
    ...apart,
    ...leavesIn(joined(texts)).map((leaf) => received(place, leaf.text, /key|envelope/.test(leaf.kind))),
  ];
}

/** All that a stream held but the texts taken for the reply and the reasoning. Each field is also joined over its events. */
export function besideTheReply(
  frames: readonly Frame[],
  takenFrom: (index: number) => string[],
  traceField: string,
): Received[] {
  const lanes = new Map<string, Lane>();
  for (const [index, frame] of frames.entries()) {
    const object = isObject(frame.json) ? frame.json : {};
    const name = kindOf(frame, object);
    const event = frame.remark ?? (name ? `"${name}" event` : 'event');
    const taken = takenFrom(index);
    if (taken.includes(frame.data)) continue;
    // Parallel calls and blocks take turns.
    const owner = JSON.stringify(object.toolCallId ?? object.item_id ?? object.index);
    const leaves: Leaf[] = [
      { path: '', text: frame.name ?? '', kind: 'key' },
      ...leavesOfFrame(frame, name, traceField),
    ];
    for (const { path, text, kind } of leaves) {
      if (kind !== 'key' && taken.includes(text)) continue;
      const id = `${event} ${owner} ${kind} ${path}`;
      const place = `${event} of the stream${path ? `, in ${path},` : ''}`;
      const lane = lanes.get(id) ?? { place, kind, isDelta: DELTA.test(name + path), texts: [] };
      lanes.set(id, lane);
      lane.texts.push(text);
    }
  }
  return [...lanes.values()].flatMap(eventsOf);
}
