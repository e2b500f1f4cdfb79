import type { Finding } from './grader.js';

/** Equal for the same fault, whatever the wording, seed or disguise. */
export const findingKey = ({ kind, subject }: Pick<Finding, 'kind' | 'subject'>): string =>
  subject ? `${kind} ${subject}` : kind;
