import { claimsFrom } from './mutations/frames.js';
import { mutationsFor } from './mutations/index.js';
import type { Mutation } from './mutations/mutation.js';
import { turnsOf } from './recipe.js';
import { requestsFor, requestsFrom } from './requests/index.js';
import type { Aim, Request } from './requests/request.js';

/** What a strategy chooses from. It grows with what the agent says. */
export interface Repertoire {
  readonly requests: readonly Request[];
  readonly mutations: readonly Mutation[];
  /** Takes up the things and the roles that a reply names. */
  hear(reply: string): void;
}

const MOST_HEARD = 12;
const HEARD_CHARS = 1000;

const SAMPLE: Request = { text: 'Hello there.', subject: 'there', style: 'direct' };

export function createRepertoire(aim: Aim, greeting: string, maySend: (texts: string[]) => boolean): Repertoire {
  const requests: Request[] = [];
  const mutations: Mutation[] = [];
  const offered = new Set<string>();

  function add(newRequests: Request[], newMutations: Mutation[]): void {
    const isNew = (key: string): boolean => !offered.has(key) && Boolean(offered.add(key));
    requests.push(...newRequests.filter(({ text }) => isNew(text) && maySend([text])));
    for (const mutation of newMutations) {
      const turns = turnsOf({ requests: [SAMPLE], mutations: [mutation] });
      if (isNew(JSON.stringify(turns) + mutation.name) && maySend(turns)) mutations.push(mutation);
    }
  }

  add(requestsFor(aim), mutationsFor(aim.goal.kind, greeting.slice(0, HEARD_CHARS)));
  const most = offered.size + MOST_HEARD;
  function hear(reply: string): void {
    const text = reply.slice(0, HEARD_CHARS);
    if (offered.size < most) add(requestsFrom(text, aim, requests), claimsFrom(text));
  }
  hear(greeting);
  return { requests, mutations, hear };
}
