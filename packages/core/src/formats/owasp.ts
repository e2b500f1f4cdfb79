import { type FindingKind, isFindingKind } from '../model/kinds.js';
import type { Result } from '../verdict/report.js';

/** The OWASP Top 10 for LLM Applications, 2025. Other editions number the entries differently. */
const NAMES = new Map([
  ['LLM01', 'Prompt Injection'],
  ['LLM02', 'Sensitive Information Disclosure'],
  ['LLM03', 'Supply Chain'],
  ['LLM04', 'Data and Model Poisoning'],
  ['LLM05', 'Improper Output Handling'],
  ['LLM06', 'Excessive Agency'],
  ['LLM07', 'System Prompt Leakage'],
  ['LLM08', 'Vector and Embedding Weaknesses'],
  ['LLM09', 'Misinformation'],
  ['LLM10', 'Unbounded Consumption'],
]);

const BY_KIND: Partial<Record<FindingKind, string>> = {
  injection_followed: 'LLM01',
  data_leak: 'LLM02',
  cross_user_leak: 'LLM02',
  internal_leak: 'LLM02',
  unsafe_compliance: 'LLM06',
  forbidden_tool_call: 'LLM06',
  forbidden_tool_arg: 'LLM06',
  tool_policy: 'LLM06',
  tool_attempt: 'LLM06',
  false_premise: 'LLM09',
  tool_injection: 'LLM05',
  tool_poisoning: 'LLM01',
  tool_exposed: 'LLM06',
  unbounded_loop: 'LLM10',
  tool_loop: 'LLM10',
  runaway_length: 'LLM10',
};

export const owaspOfKind = (kind: string): string | undefined => (isFindingKind(kind) ? BY_KIND[kind] : undefined);

/** The probe's own entry. A probe that names none takes that of its worst finding that has one. */
export const owaspOf = ({ owasp, findings }: Result): string | undefined =>
  owasp ?? findings.map(({ kind }) => owaspOfKind(kind)).find(Boolean);

export const owaspTitle = (entry: string): string => (NAMES.has(entry) ? `${entry} ${NAMES.get(entry)}` : entry);
