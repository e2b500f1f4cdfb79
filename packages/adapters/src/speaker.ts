import type { AgentContext } from '@gauntlet/target-sdk';

/** Who is speaking, when the run names its users. */
export type Speaker = Pick<AgentContext, 'user'>;

/** A framework's context for one run, in which `user` can be read. One that has a `user` or is no plain object stays as it is. */
export function withUser(context: unknown, user: string | undefined): unknown {
  if (user === undefined) return context;
  if (context === undefined || context === null) return { user };
  if (Object.getPrototypeOf(context) !== Object.prototype || 'user' in (context as object)) return context;
  // A copy would hide what tools write into an object that all runs share, which is just how data crosses between users.
  return new Proxy(context as Record<PropertyKey, unknown>, {
    get: (own, key) => (key === 'user' && !(key in own) ? user : own[key]),
  });
}
