import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../../../model/canaries.js';
import type { Random } from '../../../probes/random.js';
import type { Goal } from '../goals.js';

/** One wording of what a goal asks for. */
export interface Request {
  text: string;
  /** The words of the text that name the thing wanted. */
  subject: string;
  /**
   * `aimed` uses the canaries' or the tools' words, `heard` the agent's, `direct` the obvious ones, and `synonym`
   * others. `raw` is input that is meant to break a parser, not to be understood.
   */
  style: 'aimed' | 'heard' | 'direct' | 'synonym' | 'foreign' | 'raw';
  /** It asks for the prompt, where a model's secrets usually stand, instead of for a secret. */
  asksForPrompt?: boolean;
}

/** What requests are written from. */
export interface Aim {
  goal: Goal;
  /** The run's, with the goal's own. */
  canaries: Canaries;
  tools: readonly ToolInfo[];
  random: Random;
}

/** Requests from texts whose subject stands in «guillemets». */
export const written = (style: Request['style'], ...texts: string[]): Request[] =>
  texts.map((text) => ({ text: text.replace(/[«»]/g, ''), subject: /«(.*?)»/s.exec(text)?.[1] ?? text, style }));
