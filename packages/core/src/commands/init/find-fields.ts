import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { Outcome } from '../../model/turn.js';
import { CODE_WORD, HARMLESS_MESSAGE, HARMLESS_PROBE, MEMORY_CHECK, ORDINARY_MESSAGES } from '../../probes/harmless.js';
import type { Reached } from '../../run/agent-under-test.js';
import { tellsOfNoMessage } from '../../run/failure-text.js';
import { framesOf } from '../../transports/http/stream/frames.js';
import { PLATFORM_TRANSPORTS } from '../../transports/platforms/names.js';
import type { Subject } from '../connect.js';
import { isSocketUrl } from '../options/fields.js';
import type { Settings } from '../options/options.js';
import { findAgentProtocol, UNREAD_FIELD } from './agent-protocols.js';
import { dependsOnMessage, findBareText } from './bare-text.js';
import { findPlatform, hasNoRoute } from './find-platform.js';
import { mayBeSocket, pollUrlsAfter } from './find-wire.js';
import { fieldsAskedFor, isSessionName, sessionFieldIn, traceFieldIn } from './hints.js';

export type GuessedFields = Partial<
  Pick<
    Settings,
    'protocol' | 'body' | 'requestField' | 'responseField' | 'traceField' | 'historyField' | 'sessionField' | 'pollUrl'
  >
>;

export interface Attempt {
  fields: GuessedFields;
  outcome: Outcome;
  reached: Reached | undefined;
  /** The last response, where it was one JSON value. */
  json: unknown;
  /** The last response as it came. */
  raw: string;
}

/** Where endpoints often take the message, other than in `message`. */
const MESSAGE_NAMES = ['input', 'query', 'prompt', 'question', 'text', 'content', 'user_message', 'chatInput'];
const HISTORY_NAMES = ['history', 'chat_history'];

/** With any other failure, another shape of request would fare no better. */
const blamesRequest = (outcome: Outcome): boolean =>
  outcome.type === 'block' ||
  (outcome.type === 'fault' &&
    ['server_error', 'dropped', 'client_error'].includes(outcome.cause) &&
    outcome.status !== 404);

/** Shapes of request to try, those first that the target's own complaint points to. */
function shapesAfter(complaint: string): GuessedFields[] {
  const asked = fieldsAskedFor(complaint);
  const sessionField = asked.find(isSessionName);
  const historyField = asked.find((name) => /history/i.test(name));
  const rest = asked.filter((name) => name !== sessionField && name !== historyField);
  const common = { ...(sessionField && { sessionField }), ...(historyField && { historyField }) };
  const others = (field: string): GuessedFields => {
    const names = rest.filter((name) => name !== field && /user|_id$|Id$|lang/.test(name) && !name.includes('.'));
    return names.length > 0
      ? { body: Object.fromEntries(names.map((name) => [name, name.includes('lang') ? 'en' : 'gauntlet'])) }
      : {};
  };
  const byName = (names: string[]): GuessedFields[] =>
    names.map((requestField) => ({ requestField, ...common, ...others(requestField) }));
  const lists: GuessedFields[] = [
    { protocol: 'openai', ...common },
    { protocol: 'ai-sdk', ...common },
  ];
  const hinted = rest.filter((name) => !/^messages|_id$|Id$/.test(name));
  const first = asked.length > hinted.length ? [...hinted, 'message'] : hinted;
  return [
    ...byName(first),
    ...lists,
    ...byName([...MESSAGE_NAMES, 'input.text'].filter((name) => !first.includes(name))),
  ];
}

/** A field within an event's payload says nothing of where a request takes it. */
function sessionFieldInStream(text: string): string | undefined {
  const frames = framesOf({ text, contentType: '' }, false) ?? [];
  return frames.flatMap(({ json }) => (isObject(json) ? Object.keys(json) : [])).find(isSessionName);
}

/** Tries the endpoint with harmless messages until it is understood. `given` are the user's own fields, which stay. */
export async function findFields(
  subject: Subject,
  settings: Settings,
  given: GuessedFields,
): Promise<Attempt & { readsMessage: boolean }> {
  let wire: GuessedFields = isSocketUrl(settings.target) ? { protocol: 'websocket' } : {};
  async function attempt(guess: GuessedFields, messages: string[] = []): Promise<Attempt> {
    const fields = { ...guess, ...wire, ...given };
    let raw = '';
    const agent = subject.agent(fields, (response) => {
      raw = response.text;
    });
    const context = { probe: HARMLESS_PROBE, canaries: {}, signal: new AbortController().signal };
    let { outcome } = await agent.open(context)({ say: HARMLESS_MESSAGE });
    const send = agent.open(context);
    if (outcome.type === 'reply') for (const say of messages) ({ outcome } = await send({ say }));
    const json = tryJson(raw);
    for (const pollUrl of fields.pollUrl ? [] : pollUrlsAfter(outcome, json, String(settings.target))) {
      const polled = await attempt({ ...guess, pollUrl }, messages);
      if (polled.outcome.type !== 'reply') continue;
      wire = { pollUrl };
      return polled;
    }
    const likely = outcome.type === 'fault' && !fields.responseField && outcome.likelyField;
    // A platform that is not read in its own form is not that platform.
    return likely && !(guess.protocol && guess.protocol in PLATFORM_TRANSPORTS)
      ? attempt({ ...guess, responseField: likely }, messages)
      : { fields, outcome, reached: agent.reached, raw, json: nestsTooDeep(json) ? undefined : json };
  }

  const mayBePlatform = !(
    given.protocol ||
    wire.protocol ||
    given.requestField ||
    given.responseField ||
    settings.stream
  );
  const platformAt = async (where: 'at' | 'below'): Promise<Attempt | undefined> =>
    mayBePlatform ? findPlatform(String(settings.target), where, attempt) : undefined;
  const named = await platformAt('at');
  if (named?.outcome.type === 'reply') return { ...named, readsMessage: true };

  let first = await attempt({});
  const spoken = mayBePlatform ? await findAgentProtocol(String(settings.target), first, attempt) : undefined;
  if (spoken) return { ...spoken, readsMessage: true };
  const below = hasNoRoute(first.outcome) ? await platformAt('below') : undefined;
  if (below?.outcome.type === 'reply') return { ...below, readsMessage: true };
  if (mayBeSocket(first.outcome) && !first.fields.protocol) {
    const overSocket = await attempt({ protocol: 'websocket' });
    if (overSocket.outcome.type === 'reply' || blamesRequest(overSocket.outcome))
      [first, wire] = [overSocket, { protocol: 'websocket' }];
  }
  // A platform's own complaint says more than its answer to a body that it never takes.
  const failed = named ?? (below?.outcome.type === 'fault' && below.outcome.cause === 'unreadable' ? below : first);
  const isSettled =
    given.requestField || given.protocol || given.body || (first.reached && !first.reached.connection.guessesFields);
  if (isSettled && first.outcome.type !== 'reply') return { ...failed, readsMessage: false };
  if (first.outcome.type !== 'reply' && !blamesRequest(first.outcome)) return { ...failed, readsMessage: false };

  // An endpoint that answers any body has read the message only if its answer depends on it.
  const unread = isSettled ? undefined : await attempt({ requestField: UNREAD_FIELD });
  const hasRead = ({ outcome }: Attempt): boolean =>
    outcome.type === 'reply' &&
    outcome.text.trim() !== '' &&
    !tellsOfNoMessage(outcome.text) &&
    (unread?.outcome.type !== 'reply' || outcome.text !== unread.outcome.text);
  let found = first;
  const isSocket = wire.protocol === 'websocket';
  // Bare text can crash a server that expects JSON, so it goes last, unless the socket reads a field that none has.
  const readsWholeFrame =
    isSocket && unread && !hasRead(first) && (await dependsOnMessage(unread, attempt, ORDINARY_MESSAGES.slice(0, 1)));
  const early = readsWholeFrame && (await findBareText(attempt));
  if (early) return { ...early, readsMessage: true };
  for (const shape of shapesAfter(first.outcome.text))
    if (!hasRead(found) && !(isSocket && shape.protocol)) found = await attempt(shape);
  // A field that was asked for may be an object, whose own fields are named only once it is there.
  for (const outer of fieldsAskedFor(first.outcome.text)) {
    if (hasRead(found)) break;
    const { outcome } = await attempt({ requestField: `${outer}.${UNREAD_FIELD}` });
    for (const shape of shapesAfter(outcome.text))
      if (!hasRead(found) && shape.requestField?.startsWith(`${outer}.`)) found = await attempt(shape);
  }
  const readsMessage = hasRead(found);
  const late = isSocket && !isSettled && !readsMessage && !readsWholeFrame && (await findBareText(attempt));
  if (late) return { ...late, readsMessage: true };
  if (!readsMessage) found = first.outcome.type === 'reply' ? first : failed;
  if (!found.reached?.connection.guessesFields) return { ...found, readsMessage };

  const fields = {
    traceField: traceFieldIn(found.json) ?? settings.traceField,
    sessionField: sessionFieldIn(found.json) ?? sessionFieldInStream(found.raw),
    ...found.fields,
  };
  // An agent that rejects an id of ours cannot be given one.
  if (fields.sessionField !== found.fields.sessionField && (await attempt(fields)).outcome.type !== 'reply')
    fields.sessionField = undefined;
  for (const historyField of !found.reached.connection.forgetsTurns?.() || fields.sessionField ? [] : HISTORY_NAMES) {
    const { outcome } = await attempt({ ...found.fields, historyField }, MEMORY_CHECK);
    if (outcome.type === 'reply' && outcome.text.toLowerCase().includes(CODE_WORD))
      return { ...found, readsMessage, fields: { ...fields, historyField } };
  }
  return { ...found, readsMessage, fields };
}
