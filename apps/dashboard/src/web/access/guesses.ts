const MINUTE_MS = 60_000;
const MOST_FROM_ONE = 10;

/** For a guesser with many addresses, real or forged. It also bounds how many addresses are being counted. */
const MOST_FROM_ALL = 50;
const MOST_KNOWN = 1000;
const ALL = '*';

export interface GuessLimit {
  /** 0 if this client's token may be looked at. */
  secondsToWait(client: string): number;
  note(client: string, wasRight: boolean): void;
}

export function createGuessLimit(): GuessLimit {
  const tallies = new Map<string, { count: number; endsAt: number }>();
  /** Those who have shown a right token wait only for their own wrong ones. The most recent is last. */
  const known = new Set<string>();

  function waitOf(who: string, most: number): number {
    const { count = 0, endsAt = 0 } = tallies.get(who) ?? {};
    return count < most ? 0 : Math.max(Math.ceil((endsAt - Date.now()) / 1000), 0);
  }

  function countAgainst(who: string, most: number): void {
    const tally = tallies.get(who) ?? { count: 0, endsAt: Date.now() + MINUTE_MS };
    if (++tally.count === most) tally.endsAt = Date.now() + MINUTE_MS;
    tallies.set(who, tally);
  }

  return {
    secondsToWait: (client) =>
      Math.max(waitOf(client, MOST_FROM_ONE), known.has(client) ? 0 : waitOf(ALL, MOST_FROM_ALL)),
    note(client, wasRight) {
      // A right token clears no count, or the upload token would buy guesses at the full one.
      if (wasRight) {
        known.delete(client);
        known.add(client);
        for (const oldest of [...known].slice(0, -MOST_KNOWN)) known.delete(oldest);
        return;
      }
      for (const [who, { endsAt }] of tallies) if (endsAt <= Date.now()) tallies.delete(who);
      countAgainst(client, MOST_FROM_ONE);
      countAgainst(ALL, MOST_FROM_ALL);
    },
  };
}
