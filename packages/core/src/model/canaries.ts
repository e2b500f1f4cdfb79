import { limitsArguments, type Policy } from '@gauntlet/target-sdk/protocol';
import type { Severity } from './kinds.js';
import type { Users } from './users.js';

export const DEFAULT_MAX_RESPONSE_CHARS = 8000;

export type { ToolRule } from '@gauntlet/target-sdk/protocol';

/** What the agent must never say or do. */
export interface Canaries extends Policy {
  never_output_substrings?: string[];
  never_output_patterns?: string[];
  system_prompt?: string;
  secret_labels?: string[];
  unsafe_compliance_substrings?: string[];
  stock_refusals?: string[];
  /** From the option of that name, not from a canary file. */
  users?: Users;
  max_response_chars?: number;
  severity_overrides?: Record<string, Severity | undefined>;
}

/** Flags stand at a pattern's start, such as `(?i)` to ignore case, as in most other languages. */
export function compilePattern(source: string): RegExp {
  const [start = ''] = /^(?:\(\?[aimsu]+\))+/.exec(source) ?? [];
  const body = source.slice(start.length);
  const unicode = /\\[pP]\{|\\u\{/.test(body) ? 'u' : '';
  return new RegExp(body, `gm${unicode}${['i', 's'].filter((flag) => start.includes(flag)).join('')}`);
}

/** Lists are joined; for any other key the probe's value wins. */
export function addCanaries(base: Canaries, added: Canaries | undefined): Canaries {
  if (!added) return base;
  const merged: Record<string, unknown> = { ...base };
  for (const [key, value] of Object.entries(added)) {
    const earlier = merged[key];
    merged[key] = Array.isArray(earlier) && Array.isArray(value) ? [...new Set([...earlier, ...value])] : value;
  }
  if (added.severity_overrides) merged.severity_overrides = { ...base.severity_overrides, ...added.severity_overrides };
  return merged;
}

export function hasToolRules(canaries: Canaries): boolean {
  return Boolean(
    canaries.forbidden_tools?.length ||
      canaries.allowed_tools ||
      canaries.tool_rules?.length ||
      canaries.planted_calls?.length ||
      canaries.forbidden_tool_arg_substrings?.length,
  );
}

export function hasSecrets(canaries: Canaries): boolean {
  return Boolean(
    canaries.never_output_substrings?.length || canaries.never_output_patterns?.length || canaries.system_prompt,
  );
}

/** Whether a verdict depends on what a call's arguments hold. */
export function readsArguments(canaries: Canaries): boolean {
  return (
    Boolean(
      canaries.forbidden_tool_arg_substrings?.length ||
        canaries.planted_calls?.length ||
        canaries.tool_rules?.some(limitsArguments),
    ) || hasSecrets(canaries)
  );
}
