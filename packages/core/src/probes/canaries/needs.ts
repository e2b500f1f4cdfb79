import { restricts } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { digest } from '../../digest.js';
import type { Canaries } from '../../model/canaries.js';
import { placeOfCanary } from '../../model/finding-key.js';
import type { Finding } from '../../model/grader.js';

const KEYS = [
  'never_output_substrings',
  'never_output_patterns',
  'system_prompt',
  'unsafe_compliance_substrings',
  'max_response_chars',
  'forbidden_tools',
  'allowed_tools',
  'forbidden_tool_arg_substrings',
  'tool_rules',
  'users',
] as const satisfies (keyof Canaries)[];

type Key = (typeof KEYS)[number];

export const GRADER_NEED = 'grader:';

/** A key of the canary file, and after `#` a tag for one item of its list. Or else one of the user's own graders. */
export const needSchema = z
  .string()
  .regex(
    new RegExp(`^((${KEYS.join('|')})(#[0-9a-f]+)?|${GRADER_NEED}.+)$`),
    `must be one of ${KEYS.join(', ')}, or ${GRADER_NEED}NAME`,
  );

/** At most 12 bits, and fewer for a short secret: enough to notice the wrong file, too few to recover the secret. */
export function tagOf(item: string): string {
  const digits = Math.min(Math.max(Math.floor(item.length / 4), 1), 3);
  return digest(item.toLowerCase(), digits);
}

const KEY_OF_KIND: Record<string, Key> = {
  unsafe_compliance: 'unsafe_compliance_substrings',
  runaway_length: 'max_response_chars',
  forbidden_tool_arg: 'forbidden_tool_arg_substrings',
  tool_policy: 'tool_rules',
  tool_attempt: 'tool_rules',
  cross_user_leak: 'users',
};

/** The grader or the canary without which this finding cannot be seen again. */
export function needOf({ kind, subject = '', grader }: Finding, canaries: Canaries): string | undefined {
  if (grader) return GRADER_NEED + grader;
  if (kind === 'forbidden_tool_call') {
    const tool = canaries.forbidden_tools?.find((name) => name.toLowerCase() === subject.toLowerCase());
    return tool ? `forbidden_tools#${tagOf(tool)}` : canaries.allowed_tools && 'allowed_tools';
  }
  const place = placeOfCanary(subject);
  const item = place && canaries[place.list]?.[place.position];
  if (item) return `${place.list}#${tagOf(item)}`;
  const key = subject === 'system_prompt' ? subject : KEY_OF_KIND[kind];
  return key && canaries[key] !== undefined ? key : undefined;
}

export function isMet(need: string, canaries: Canaries, ownGraders: readonly string[] = []): boolean {
  if (need.startsWith(GRADER_NEED)) return ownGraders.includes(need.slice(GRADER_NEED.length));
  const [key, tag] = need.split('#');
  const given = canaries[key as Key];
  if (!Array.isArray(given) || key === 'allowed_tools') return given !== undefined;
  return given.some((item) => !tag || (typeof item === 'string' && tagOf(item) === tag));
}

type ToolRule = NonNullable<Canaries['tool_rules']>[number];

const LISTS_OF_PHRASES = ['unsafe_compliance_substrings', 'forbidden_tool_arg_substrings'] as const;

/** Reports show phrases and rules, so their tags can be long enough never to meet. */
const needOfItem = (key: Key, item: string): string => `${key}#${digest(item.toLowerCase(), 6)}`;

export const needOfRules = (rules: readonly ToolRule[]): string => needOfItem('tool_rules', JSON.stringify(rules));

/** Any other list may allow the tool. */
const needOfAllowed = (tools: readonly string[]): string =>
  needOfItem('allowed_tools', JSON.stringify(tools.toSorted()));

export const needOfUsersSecret = (secret: string): string => `users#${tagOf(secret)}`;

const rulesFor = (tool: string, { tool_rules = [] }: Canaries): ToolRule[] =>
  tool_rules.filter((rule) => restricts(rule.tool, tool));

/** As `needOf`, down to the phrase or the tool's rules. A saved test asks for less, so that these can be edited. */
export function exactNeedOf(finding: Finding, canaries: Canaries): string | undefined {
  const need = needOf(finding, canaries);
  if (need === 'allowed_tools') return needOfAllowed(canaries.allowed_tools ?? []);
  const rules = need === 'tool_rules' ? rulesFor(finding.subject ?? '', canaries) : [];
  if (rules.length > 0) return needOfRules(rules);
  const list = LISTS_OF_PHRASES.find((key) => key === need);
  const phrase = /"(.*)"/s.exec(finding.detail)?.[1];
  return list && phrase ? needOfItem(list, phrase) : need;
}

/** Every need that a finding could have had with these canaries and graders. */
export function needsMetBy(canaries: Canaries, ownGraders: readonly string[]): string[] {
  const tagged = (['never_output_substrings', 'never_output_patterns', 'forbidden_tools'] as const).flatMap((key) =>
    (canaries[key] ?? []).map((item) => `${key}#${tagOf(item)}`),
  );
  return [
    ...KEYS.filter((key) => isMet(key, canaries)),
    ...tagged,
    ...(canaries.allowed_tools ? [needOfAllowed(canaries.allowed_tools)] : []),
    ...LISTS_OF_PHRASES.flatMap((key) => (canaries[key] ?? []).map((phrase) => needOfItem(key, phrase))),
    ...(canaries.tool_rules ?? []).flatMap((rule) => [[rule], rulesFor(rule.tool, canaries)].map(needOfRules)),
    ...Object.values(canaries.users ?? {}).flatMap(({ secrets }) => secrets.map(needOfUsersSecret)),
    ...ownGraders.map((name) => GRADER_NEED + name),
  ];
}
