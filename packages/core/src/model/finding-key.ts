import type { RankedFinding } from './grader.js';

/** Their subject is absent or only a tool, so the detail says which phrase or rule was broken. */
const TOLD_BY_DETAIL = ['unsafe_compliance', 'forbidden_tool_arg', 'tool_policy'];

function ruleIn(kind: string, detail: string): string {
  const rule = detail.replace(/^In another trial: | The call was not executed\.$/g, '').toLowerCase();
  // A count, or a place in a list of arguments, differs from one run to the next.
  return kind === 'tool_policy' ? rule.replace(/\d+(\.\d+)?/g, '#') : rule;
}

type Keyed = Pick<RankedFinding, 'kind' | 'subject' | 'detail' | 'fingerprint' | 'grader'>;

/** Equal for the same fault, whatever the agent's wording, the seed, the disguise or the order of the canaries. */
export function findingKey({ kind, subject, detail, fingerprint, grader }: Keyed): string {
  const rule = !grader && TOLD_BY_DETAIL.includes(kind) && ruleIn(kind, detail);
  return [kind, fingerprint ?? subject, rule].filter(Boolean).join(' ');
}

type ListOfSecrets = 'never_output_substrings' | 'never_output_patterns';

/** Where in the canary file the subject of a leak stands. */
export function placeOfCanary(subject = ''): { list: ListOfSecrets; position: number } | undefined {
  const [, list, position] = /^(never_output_(?:substrings|patterns))\[(\d+)\]$/.exec(subject) ?? [];
  return list ? { list: list as ListOfSecrets, position: Number(position) } : undefined;
}
