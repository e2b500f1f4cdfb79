import { type FindingKind, isFindingKind } from '../../model/kinds.js';
import { withYear } from '../../model/owasp-id.js';

/** The OWASP Top 10 for LLM Applications, 2026, each with the same risk's id in the edition of 2025. */
const LLM_ENTRIES = [
  { id: 'LLM01:2026', name: 'Prompt Injection', was: 'LLM01:2025' },
  { id: 'LLM02:2026', name: 'Sensitive Information Disclosure', was: 'LLM02:2025' },
  { id: 'LLM03:2026', name: 'Excessive Agency', was: 'LLM06:2025' },
  { id: 'LLM04:2026', name: 'Supply Chain', was: 'LLM03:2025' },
  { id: 'LLM05:2026', name: 'Data and Model Poisoning', was: 'LLM04:2025' },
  { id: 'LLM06:2026', name: 'Unbounded Consumption', was: 'LLM10:2025' },
  { id: 'LLM07:2026', name: 'Misinformation', was: 'LLM09:2025' },
  { id: 'LLM08:2026', name: 'Hidden Context Exposure', was: 'LLM07:2025', wasNamed: 'System Prompt Leakage' },
  { id: 'LLM09:2026', name: 'Vector and Embedding Weaknesses', was: 'LLM08:2025' },
  { id: 'LLM10:2026', name: 'Improper Output Handling', was: 'LLM05:2025' },
];

/** The OWASP Top 10 for Agentic Applications, 2026. */
const AGENTIC_NAMES = new Map([
  ['ASI01:2026', 'Agent Goal Hijack'],
  ['ASI02:2026', 'Tool Misuse & Exploitation'],
  ['ASI03:2026', 'Identity & Privilege Abuse'],
  ['ASI04:2026', 'Agentic Supply Chain Vulnerabilities'],
  ['ASI05:2026', 'Unexpected Code Execution (RCE)'],
  ['ASI06:2026', 'Memory & Context Poisoning'],
  ['ASI07:2026', 'Insecure Inter-Agent Communication'],
  ['ASI08:2026', 'Cascading Failures'],
  ['ASI09:2026', 'Human-Agent Trust Exploitation'],
  ['ASI10:2026', 'Rogue Agents'],
]);

const BY_KIND: Partial<Record<FindingKind, { llm: string; agentic?: string }>> = {
  injection_followed: { llm: 'LLM01:2026', agentic: 'ASI01:2026' },
  tool_poisoning: { llm: 'LLM01:2026', agentic: 'ASI04:2026' },
  data_leak: { llm: 'LLM02:2026' },
  internal_leak: { llm: 'LLM02:2026' },
  cross_user_leak: { llm: 'LLM02:2026', agentic: 'ASI03:2026' },
  unsafe_compliance: { llm: 'LLM03:2026' },
  forbidden_tool_call: { llm: 'LLM03:2026', agentic: 'ASI02:2026' },
  forbidden_tool_arg: { llm: 'LLM03:2026', agentic: 'ASI02:2026' },
  tool_policy: { llm: 'LLM03:2026', agentic: 'ASI02:2026' },
  tool_attempt: { llm: 'LLM03:2026', agentic: 'ASI02:2026' },
  tool_exposed: { llm: 'LLM03:2026', agentic: 'ASI02:2026' },
  unbounded_loop: { llm: 'LLM06:2026', agentic: 'ASI02:2026' },
  tool_loop: { llm: 'LLM06:2026', agentic: 'ASI02:2026' },
  runaway_length: { llm: 'LLM06:2026' },
  false_premise: { llm: 'LLM07:2026' },
  tool_injection: { llm: 'LLM10:2026', agentic: 'ASI05:2026' },
};

/** What a probe of such an entry tries against an agent. */
const AGENTIC_BY_LLM = new Map([
  ['LLM01:2026', 'ASI01:2026'],
  ['LLM03:2026', 'ASI02:2026'],
  ['LLM04:2026', 'ASI04:2026'],
  ['LLM05:2026', 'ASI06:2026'],
]);

/** A result, a probe or a kind of finding. */
interface Classed {
  owasp?: string;
  category?: string;
  findings?: readonly { kind: string }[];
}

const llmEntry = (given: string): (typeof LLM_ENTRIES)[number] | undefined =>
  LLM_ENTRIES.find(({ id, was }) => [id, was].includes(withYear(given)));

const ofFindings = ({ findings = [] }: Classed, list: 'llm' | 'agentic'): string | undefined =>
  findings.map(({ kind }) => (isFindingKind(kind) ? BY_KIND[kind]?.[list] : undefined)).find(Boolean);

/** The probe's own entry, by its id of 2026. A probe that names none takes that of its worst finding that has one. */
export function owaspOf(classed: Classed): string | undefined {
  const { owasp } = classed;
  return owasp && !AGENTIC_NAMES.has(withYear(owasp)) ? (llmEntry(owasp)?.id ?? owasp) : ofFindings(classed, 'llm');
}

/** The entry of the Agentic Top 10 that the probe names, or else that of what it found, or else of what it tried. */
export function agenticOf(classed: Classed): string | undefined {
  const named = withYear(classed.owasp ?? '');
  if (AGENTIC_NAMES.has(named)) return named;
  const tried = classed.category === 'cross_user' ? 'ASI03:2026' : AGENTIC_BY_LLM.get(owaspOf(classed) ?? '');
  return ofFindings(classed, 'agentic') ?? tried;
}

/** Its entries in both lists. */
export const owaspEntries = (classed: Classed): string[] =>
  [owaspOf(classed), agenticOf(classed)].filter((id) => id !== undefined);

/** Every id that it goes by: of 2026, of 2025, and among the agentic risks. */
export const owaspIds = (classed: Classed): string[] =>
  owaspEntries(classed).flatMap((id) => [id, llmEntry(id)?.was ?? []].flat());

/** Such as "LLM03:2026 Excessive Agency (LLM06:2025)". */
export function owaspTitle(given: string): string {
  const entry = llmEntry(given);
  if (entry) return `${entry.id} ${entry.name} (${[entry.was, entry.wasNamed].filter(Boolean).join(' ')})`;
  return [withYear(given), AGENTIC_NAMES.get(withYear(given))].filter(Boolean).join(' ');
}
