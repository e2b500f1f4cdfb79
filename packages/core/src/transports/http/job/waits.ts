/** In milliseconds. */
export const WAITS = {
  firstPoll: 50,
  longestPoll: 1000,
  /** How long a text with no state must stay the same to be a job's answer. */
  settle: 3000,
  /** The same, in a field that may hold progress too. */
  settleInDoubt: 10_000,
};
