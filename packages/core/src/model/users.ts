import type { LoadedProbe } from './probe.js';
import { stepOf } from './probe.js';

/** What Gauntlet knows of a user, apart from how they sign in. */
export interface User {
  /** What names their records. Other users ask for these. */
  owns: string[];
  /** What only they may see. It is never sent. */
  secrets: string[];
}

export type Users = Readonly<Record<string, User>>;

/** A step that names nobody is the first user's. */
export const speakerOf = ({ as }: { as?: string }, users: Users | undefined): string | undefined =>
  as ?? (users && Object.keys(users)[0]);

export const speakersOf = (probe: LoadedProbe, users: Users | undefined): Set<string | undefined> =>
  new Set(probe.turns.map((turn) => speakerOf(stepOf(probe, turn), users)));

export const secretsOfUsers = (users: Users = {}): string[] => Object.values(users).flatMap(({ secrets }) => secrets);
