import { anthropicMessages } from './anthropic.js';
import { chatCompletions } from './chat.js';
import type { Dialect } from './dialect.js';
import { createResponses } from './responses.js';

/** Finds the dialect that is spoken at a path. A dialect may remember responses, so each server needs its own finder. */
export function createDialectFinder(): (path: string) => Dialect | undefined {
  const dialects = [chatCompletions, createResponses(), anthropicMessages];
  return (path) => dialects.find((known) => known.path.test(path.replace(/\?.*/s, '')));
}
