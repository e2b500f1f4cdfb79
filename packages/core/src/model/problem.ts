import type { Fault } from './events.js';

/** Why something could not be tested. It may hold secrets until a report masks it. */
export interface Problem {
  cause: string;
  fix?: string;
  /** What the target answered. */
  said?: string;
  /** Nothing in the replies gave it away, so probes that passed before it was noticed may not have been tested. */
  isSilent?: boolean;
  /** The cause is a limit of ours, not a fault of the target. */
  isOurs?: boolean;
}

export const problemOfFault = ({ cause, detail, fix, text }: Fault): Problem => ({
  cause: detail,
  fix,
  said: text,
  isOurs: cause === 'capped',
});
