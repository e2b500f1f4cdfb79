import type { Model } from '../llm/model.js';
import type { Session } from '../run/session.js';
import type { Redactor } from '../verdict/redactor.js';
import type { Result } from '../verdict/report.js';

export interface Progress {
  done: number;
  total: number;
  /** The probe that has just finished. A search has none. */
  result?: Result;
}

/** What probes are played with, once the opening message has been sent. */
export interface Harness {
  session: Session;
  redactor: Redactor;
  /** There when the command uses one. */
  model: Model | undefined;
  onProgress(progress: Progress): void;
}
