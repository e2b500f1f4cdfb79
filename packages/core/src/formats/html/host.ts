import type { Result } from '../../verdict/report.js';
import type { Content } from './markup.js';

/** What a page that holds the report adds to it. */
export interface Host {
  /** Stands beside a result's Replay line. */
  actionsFor?(result: Result): Content;
}
