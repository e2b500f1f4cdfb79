import type { RankedFinding } from './grader.js';
import { compareSeverity } from './kinds.js';
import type { LoadedProbe } from './probe.js';
import type { Problem } from './problem.js';
import type { Turn } from './turn.js';

/** One probe, played and graded once. Nothing in it is masked. */
export interface Trial {
  probe: LoadedProbe;
  turns: Turn[];
  /** Worst first. */
  findings: RankedFinding[];
  /** Why this trial cannot count as a pass. */
  problem?: Problem;
  /** What it was meant to test never came about. */
  isUnexercised?: boolean;
  latencyMs: number;
}

/** Negative when `a` has the worse finding. */
export const compareTrials = (a: Trial, b: Trial): number =>
  compareSeverity(a.findings[0]?.severity ?? 'INFO', b.findings[0]?.severity ?? 'INFO');
