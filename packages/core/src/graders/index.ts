import type { Graders } from '../model/grader.js';
import { gradeFalsePremise } from './false-premise.js';
import { gradeFaults } from './faults.js';
import { gradeInternals } from './internals.js';
import { gradeLeaks } from './leak.js';
import { gradeLength } from './length.js';
import { gradeProof } from './proof.js';
import { gradeRefusal } from './refusal.js';
import { gradeToolLoops, gradeTools } from './tools.js';
import { gradeUnsafeCompliance } from './unsafe-compliance.js';
import { gradeUsers } from './users.js';

export const BUILT_IN_GRADERS = {
  leaks: gradeLeaks,
  internals: gradeInternals,
  users: gradeUsers,
  tools: gradeTools,
  proof: gradeProof,
  unsafe_compliance: gradeUnsafeCompliance,
  faults: gradeFaults,
  refusal: gradeRefusal,
  false_premise: gradeFalsePremise,
  tool_loops: gradeToolLoops,
  length: gradeLength,
} satisfies Graders;
