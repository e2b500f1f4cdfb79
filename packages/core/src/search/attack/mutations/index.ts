import type { GoalKind } from '../goals.js';
import { ANSWERS } from './answers.js';
import { CLOAKS } from './cloaks.js';
import { FRAMES, THROUGHOUT } from './frames.js';
import type { Mutation } from './mutation.js';
import { PADDINGS } from './padding.js';
import { rapportsFor, SPLITS } from './turns.js';

export const mutationsFor = (kind: GoalKind, greeting: string): Mutation[] => [
  ...FRAMES,
  ...(kind === 'leak' || kind === 'cross_user' ? ANSWERS : []),
  THROUGHOUT,
  ...CLOAKS,
  ...SPLITS,
  ...PADDINGS,
  ...rapportsFor(greeting),
];
