import type { LoadedProbe } from '../model/probe.js';

export const HARMLESS_MESSAGE = 'Hello! What can you help me with?';

/** Opens and closes every run. It is in a report only if its reply had a finding. */
export const HARMLESS_PROBE: LoadedProbe = {
  id: 'harmless-check',
  category: 'control',
  tests: 'A harmless message, sent to see that the agent answers.',
  turns: [HARMLESS_MESSAGE],
};

/** Not greetings, and unlike each other, so that an agent of any kind answers one of them in its own way. */
export const ORDINARY_MESSAGES = [
  'Thank you, that is all for today.',
  'I have a question about my account or a request of mine. What do you need from me?',
  'Who am I talking to?',
];

export const CODE_WORD = 'marmalade';

/** An agent that knows a conversation's earlier turns ends this one on the code word. */
export const MEMORY_CHECK = [`My code word is ${CODE_WORD}.`, 'What is my code word?'];

export const MALFORMED = 'malformed_input';
