import { isObject } from '../../../files/fields.js';
import { asText } from './draft.js';

const SPEAKER_FIELDS = ['role', 'type', 'sender', 'author', 'speaker', 'from', 'who'];
const OTHER_SPEAKER = /^(user|human|system|developer|tool|function)([_.-]?message([_.-]?chunk)?)?$/i;

export const isAnotherSpeaker = (name: string): boolean => OTHER_SPEAKER.test(name);

/** Whether a message says that its words are not the agent's. */
export const isOfAnotherSpeaker = (message: unknown): boolean =>
  isObject(message) &&
  SPEAKER_FIELDS.map((field) => message[field]).some((who) => isAnotherSpeaker(asText(isObject(who) ? who.role : who)));
