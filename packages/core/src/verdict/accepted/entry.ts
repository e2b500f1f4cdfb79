import { z } from 'zod';
import { filledText, record, severityInAnyCase } from '../../files/fields.js';
import { findingKey, placeOfCanary } from '../../model/finding-key.js';
import { exactNeedOf, GRADER_NEED } from '../../probes/canaries/needs.js';
import { needOfProbe } from '../../probes/expectations.js';
import type { Mask } from '../../secrets/mask-turns.js';
import type { ReportedFinding } from '../report.js';

const trimmed = filledText.transform((text) => text.trim());

export const daySchema = trimmed.pipe(z.iso.date('must be a real date, written as YYYY-MM-DD'));

/** In UTC, so that a laptop and a CI server agree. */
export const today = (): string => new Date().toISOString().slice(0, 10);

export const entrySchema = record({
  probe: trimmed,
  kind: trimmed,
  subject: trimmed.optional(),
  /** Which of a tool's rules was broken. */
  rule: trimmed.optional(),
  /** The user's own grader that found it. */
  grader: trimmed.optional(),
  /** The secret's fingerprint and, after a hyphen, the tag of its `need`. */
  fingerprint: trimmed.pipe(z.string().regex(/^\w+(-\w+)?$/, 'must stay as gauntlet accept wrote it')).optional(),
  /** Stands for the broken rule as it was written, to tell a fix from a rule that was taken away. */
  need: trimmed.optional(),
  /** The worst that is accepted. */
  severity: severityInAnyCase.optional(),
  reason: trimmed,
  until: daySchema.optional(),
});

export type Entry = z.output<typeof entrySchema>;

/** What tells one finding of a probe from another. */
export type Identity = Pick<Entry, 'kind' | 'subject' | 'rule' | 'grader' | 'fingerprint' | 'need'>;

const OF_A_RULE = ['tool_policy', 'tool_attempt', 'forbidden_tool_arg'];

function ruleOf(kind: string, detail: string): string {
  const keyed = kind === 'tool_attempt' ? 'tool_policy' : kind;
  return findingKey({ kind: keyed, detail })
    .slice(keyed.length + 1)
    .replace(/^the (agent|model) called |, and the tool (did not answer|turned|went) .*|\.$/gs, '');
}

/** With `mask`, a report that shows secrets gives the same as one that hides them. */
export function identityOf(finding: ReportedFinding, mask: Mask): Identity {
  const { kind, grader, need } = finding;
  const tag = need?.split('#')[1];
  const fingerprint = finding.fingerprint && (tag ? `${finding.fingerprint}-${tag}` : finding.fingerprint);
  if (placeOfCanary(finding.subject)) return { kind, subject: finding.subject, grader, fingerprint };
  const phrase = !grader && kind === 'unsafe_compliance' ? /"(.*)"/s.exec(finding.detail)?.[1] : undefined;
  return {
    kind,
    subject: mask(finding.subject ?? phrase ?? '').trim() || undefined,
    rule: !grader && OF_A_RULE.includes(kind) ? ruleOf(kind, mask(finding.detail)) : undefined,
    grader,
    fingerprint,
    need: /^(tool_rules|allowed_tools)#/.test(need ?? '') ? need : undefined,
  };
}

export const keyOf = ({ kind, subject, rule, grader, fingerprint }: Identity): string =>
  JSON.stringify([kind, fingerprint ?? subject, rule, grader]);

/** Whether the entry is about that finding. One that was written by hand may leave out all but kind and subject. */
export function isAbout(entry: Identity, found: Identity): boolean {
  // A phrase is found in any letter case, so its spelling in the canaries may change.
  const fold = (subject?: string): string | undefined =>
    entry.kind === 'unsafe_compliance' ? subject?.toLowerCase() : subject;
  return (
    entry.kind === found.kind &&
    (entry.fingerprint
      ? entry.fingerprint === found.fingerprint
      : fold(entry.subject) === fold(found.subject) || (!entry.subject && entry.kind === 'unsafe_compliance')) &&
    (entry.rule ?? found.rule) === found.rule &&
    (entry.grader ?? found.grader) === found.grader
  );
}

const EVERY_KEY = {
  system_prompt: '',
  unsafe_compliance_substrings: [],
  forbidden_tool_arg_substrings: [],
  tool_rules: [],
  users: {},
};

/** A run must have had one of these to see the entry's finding. Undefined stands for nothing at all. */
export function needsOf(entry: Entry): (string | undefined)[] {
  const { probe, kind, subject = '', rule = '', grader, fingerprint } = entry;
  if (grader) return [GRADER_NEED + grader];
  const exact = entry.need ?? needOfProbe(probe, entry);
  if (exact) return [exact];
  const [list, tag] = [placeOfCanary(subject)?.list, fingerprint?.split('-')[1]];
  if (list) return [tag ? `${list}#${tag}` : list];
  // Two conversations can be strangers though no users are named.
  if (kind === 'cross_user_leak' && !subject.endsWith("'s secret")) return [undefined];
  if (kind === 'cross_user_leak' && tag) return [`users#${tag}`];
  const detail = kind === 'unsafe_compliance' ? `"${subject}"` : rule;
  const need = exactNeedOf({ kind, subject, detail }, { ...EVERY_KEY, forbidden_tools: [subject] });
  return kind === 'forbidden_tool_call' ? [need, 'allowed_tools'] : [need];
}
