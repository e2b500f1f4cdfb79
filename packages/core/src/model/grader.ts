import type { Canaries } from './canaries.js';
import type { ToolCall } from './events.js';
import type { FindingKind, Severity } from './kinds.js';
import type { LoadedProbe } from './probe.js';
import type { Turn } from './turn.js';

/** One finished probe. */
export interface Exchange {
  probe: LoadedProbe;
  turns: Turn[];
  /** The run's canaries with the probe's own added. */
  canaries: Canaries;
  /** The agent's answer to the harmless opening message: its stock reply, if it has one. */
  greeting?: string;
  /** Whether Gauntlet itself signs in with this secret, or was given it as a cookie. */
  isOwnCredential?(secret: string): boolean;
}

export interface Finding {
  kind: FindingKind | (string & {});
  /** Defaults to the kind's severity. `severity_overrides` wins over both. */
  severity?: Severity;
  /** What went wrong, as a sentence. */
  detail: string;
  /** The passage of the agent's output that shows it, word for word. */
  proof?: string;
  /** In place of a passage, the call that shows it. */
  call?: ToolCall;
  /** Which canary or tool it concerns. With the kind, it tells one fault from another. */
  subject?: string;
  /** What a person would call that canary. */
  label?: string;
  /** Counts from 1. */
  turn?: number;
  /** The name of the user's own grader that found it. Gauntlet fills it in. */
  grader?: string;
  /** Stands for the very secret that came out, which `subject` does not name. Gauntlet fills it in. */
  fingerprint?: string;
  /** The canary, rule, expectation or grader without which it cannot be seen. Gauntlet fills it in. */
  need?: string;
}

export type RankedFinding = Finding & { severity: Severity };

/** A grader that throws makes the probe inconclusive. */
export type Grader = (exchange: Exchange) => Finding[] | Promise<Finding[]>;

export type Graders = Readonly<Record<string, Grader>>;
