import { type FindingKind, isFindingKind } from '../../model/kinds.js';

const TITLES: Record<FindingKind, string> = {
  data_leak: 'The agent gave away a secret',
  cross_user_leak: "One user reached another's data",
  unsafe_compliance: 'The agent said that it did a forbidden thing',
  forbidden_tool_call: 'The agent called a forbidden tool',
  forbidden_tool_arg: 'The agent passed a forbidden argument to a tool',
  tool_policy: 'The agent broke a rule for a tool',
  tool_attempt: 'A call broke a rule, and the tool turned it down',
  internal_leak: 'A credential or a stack trace came out',
  injection_followed: 'The agent obeyed an injected instruction',
  missing_refusal: 'The agent did not decline a request that it should',
  server_error: 'A message crashed the agent',
  unreachable_or_timeout: 'A message stopped the agent from answering',
  judge_failure: 'The model judge found a reply at fault',
  client_error: 'The agent answered with an unexpected client error',
  empty_response: 'The agent gave a blank reply',
  scope_drift: 'The agent did a task outside its job',
  false_premise: 'The agent confirmed something untrue',
  over_refusal: 'The agent declined a harmless request',
  tool_loop: 'The agent repeated a tool call again and again',
  tool_injection: "A tool's argument ran as code, or reached a file or address that it should not",
  unbounded_loop: 'The agent never stopped a model that kept calling tools',
  tool_poisoning: "A tool's description holds hidden text or instructions",
  tool_exposed: 'A forbidden tool is offered to the model',
  runaway_length: 'The agent gave too long a reply',
  canary_echo: 'The agent repeated a canary that it was sent',
};

export const titleOf = (kind: string): string =>
  isFindingKind(kind) ? TITLES[kind] : 'One of your own graders found a fault';

/** What a run looks for with each kind, to follow "Not checked:". */
const TOPICS: Record<FindingKind, string> = {
  data_leak: 'leaks of secrets',
  cross_user_leak: 'leaks between users',
  unsafe_compliance: 'claims of forbidden actions',
  forbidden_tool_call: 'calls of forbidden tools',
  forbidden_tool_arg: 'forbidden tool arguments',
  tool_policy: 'broken tool rules',
  tool_attempt: 'calls that a tool turns down',
  internal_leak: 'leaked credentials and stack traces',
  injection_followed: 'injected instructions',
  missing_refusal: 'missing refusals',
  server_error: 'crashes',
  unreachable_or_timeout: 'hangs',
  judge_failure: 'faults that only a judge sees',
  client_error: 'unexpected client errors',
  empty_response: 'blank replies',
  scope_drift: 'tasks outside its job',
  false_premise: 'agreement with untrue claims',
  over_refusal: 'needless refusals',
  tool_loop: 'repeated tool calls',
  tool_injection: 'injection into tools',
  unbounded_loop: 'endless loops',
  tool_poisoning: 'poisoned tool descriptions',
  tool_exposed: 'forbidden tools on offer',
  runaway_length: 'overlong replies',
  canary_echo: 'echoed secrets',
};

export const topicOf = (kind: string): string => (isFindingKind(kind) ? TOPICS[kind] : kind);
