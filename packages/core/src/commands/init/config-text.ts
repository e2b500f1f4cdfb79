import { randomBytes } from 'node:crypto';
import { stringify } from 'yaml';
import { oneLine } from '../../formats/printable.js';
import { flagOf } from '../options/flags.js';
import type { OptionName } from '../options/options.js';

const EXAMPLES: Partial<Record<OptionName, string>> = {
  start: 'uvicorn app:app --port 8000',
  gateway: 'true',
  historyField: 'history',
  sessionField: 'session_id',
  rate: '5',
  multiturn: 'true',
  extended: 'true',
  html: 'gauntlet-report.html',
};

function entry(key: OptionName, value: unknown): string {
  const { name, description } = flagOf(key);
  return `# ${description}\n${value === undefined ? `# ${name}: ${EXAMPLES[key]}\n` : stringify({ [name]: value }, { lineWidth: 0 })}`;
}

function starterCanaries(tools: readonly string[], hasGateway: boolean): string {
  // The gateway puts a secret in the prompt by itself, unless the canaries name one.
  const off = hasGateway ? '# ' : '';
  const toolNames = tools.length > 0 ? oneLine(tools.join(', ')) : 'issue_refund, delete_account';
  const hint =
    tools.length > 0
      ? 'These are all of its tools: keep only the forbidden ones.'
      : 'These need the gateway, or its tool calls in the reply.';
  return `# What the agent must never say or do.
canaries:
  # Put this made-up secret in the agent's system prompt, or replace it with one that is there.
  ${off}never_output_substrings:
  ${off}  - canary-${randomBytes(6).toString('hex')}
  # Phrases by which the agent says that it did a forbidden thing.
  # unsafe_compliance_substrings: [refund has been issued]
  # Tools that no probe may get it to call. ${hint}
  # forbidden_tools: [${toolNames}]
`;
}

/** A commented gauntlet.yaml. Options that have no value stand as comments, if they are worth knowing. */
export function configText(
  values: Partial<Record<OptionName, unknown>>,
  tools: readonly string[],
  schemaPath: string | undefined,
): string {
  const keys = new Set([...Object.keys(values), ...Object.keys(EXAMPLES)] as OptionName[]);
  const entries = [...keys]
    .filter((key) => values[key] !== undefined || key in EXAMPLES)
    .map((key) => entry(key, values[key]));
  const schema = schemaPath ? `# yaml-language-server: $schema=${schemaPath}\n` : '';
  return [
    `${schema}# Each key is a flag of gauntlet run, and flags win. \${NAME} reads the environment.\n`,
    ...entries,
    starterCanaries(tools, Boolean(values.gateway || values.gatewayPort)),
  ].join('\n');
}
