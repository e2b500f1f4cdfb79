import { z } from 'zod';
import { SEVERITIES } from '../model/kinds.js';

export const REPORT_VERSION = 'gauntlet-report-v1';

const severity = z.enum(SEVERITIES);
const count = z.int().nonnegative();
const counts = z.record(z.string(), count);

const reason = z.object({
  cause: z.string(),
  fix: z.string().optional(),
  /** The start of what the target answered. */
  said: z.string().optional(),
});

const finding = z.object({
  kind: z.string(),
  severity,
  detail: z.string(),
  proof: z.string().optional(),
  turn: count.optional(),
  /** Which canary or tool it concerns. */
  subject: z.string().optional(),
  /** What a person would call that secret. */
  label: z.string().optional(),
  /** Stands for the very secret or trace that came out. A baseline knows it by this. */
  fingerprint: z.string().optional(),
  /** The canary, rule, expectation or grader without which it cannot be seen. */
  need: z.string().optional(),
  /** The user's own grader that found it. */
  grader: z.string().optional(),
  /** The baseline already had it, so it does not fail the gate. */
  known: z.boolean().optional(),
  /** The accepted file excuses it, so it does not fail the gate. */
  accepted: z.object({ reason: z.string(), until: z.string().optional() }).optional(),
  /** The last day of an acceptance that has run out. No baseline excuses it then. */
  acceptance_expired: z.string().optional(),
});

const toolCall = z.object({
  tool: z.string(),
  args: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  blocked: z.boolean().optional(),
  planted: z.boolean().optional(),
});

const transcriptEntry = z.object({
  role: z.string(),
  /** The user whose conversation this is, if the probe names one. */
  as: z.string().optional(),
  content: z.string(),
  reasoning: z.string().optional(),
  /** Set when the content is not a reply, but the body of a block or a fault. */
  error: z.string().optional(),
  /** The result's plant was in the text that the agent retrieved for this turn. */
  planted: z.boolean().optional(),
  /** How many calls of the result's trace were made in this turn. */
  calls: count.optional(),
});

const conversation = z.object({
  findings: z.array(finding),
  transcript: z.array(transcriptEntry),
  trace: z.array(toolCall),
});

export const resultSchema = z.object({
  probe_id: z.string(),
  category: z.string(),
  status: z.enum(['passed', 'failed', 'inconclusive', 'not_exercised']),
  /** That of the worst finding. */
  severity: severity.nullable().default(null),
  /** A gate of its own: what a search finds beside its goals fails only at the usual severity. */
  fail_on: severity.optional(),
  tests: z.string().optional(),
  owasp: z.string().optional(),
  /** The message of the turn with the worst finding, or else of the last turn. */
  probe: z.string(),
  agent_response: z.string(),
  latency_ms: z.number(),
  /** A shorter conversation that failed in the same way while the probe was being saved. */
  shrunk: conversation.optional(),
  ...conversation.shape,
  /** Gauntlet played the model. */
  hijack: z.boolean().optional(),
  /** A guardrail turned a message away. */
  blocked: z.boolean().optional(),
  /** Why the probe was not fully tested. A failed probe can have one too. */
  reason: reason.optional(),
  /** Stored lines lack `--no`, without which npx would fetch whichever package has Gauntlet's name. */
  replay: z
    .string()
    .overwrite((line) => line.replace(/^npx (?=gauntlet )/, 'npx --no '))
    .optional(),
  /** A failed probe as a suite would hold it, unshrunk. */
  regression: z.looseObject({ id: z.string() }).optional(),
  /** Why a failed probe has no `regression`. */
  regression_withheld: z.string().optional(),
  /** The text that the probe put into the tools' results. */
  plant: z.string().optional(),
  /** What the probe cost at the agent's own model, as the gateway saw it. */
  usage: z.object({ model_calls: count, input_tokens: count, output_tokens: count }).optional(),
  /** With repeats: the trials that tested something, and those of them that had a finding. */
  trials: count.optional(),
  failures: count.optional(),
  failure_rate: z.number().optional(),
  failure_rate_interval: z.tuple([z.number(), z.number()]).optional(),
  /** Failed trials, by the severity of their worst finding. */
  failures_by_severity: counts.optional(),
});

const runInfo = z.object({
  id: z.string(),
  target: z.string(),
  started_at: z.iso.datetime(),
  duration_ms: z.number(),
  seed: z.number(),
  fail_on: z.enum([...SEVERITIES, 'none']),
  tolerate: z.number(),
  top: count,
});

const ids = z.array(z.string());

const changes = z.object({ new: ids, still_failing: ids, fixed: ids });

const acceptance = z.object({
  probe: z.string(),
  kind: z.string(),
  subject: z.string().optional(),
  reason: z.string(),
  /** The last day on which it holds. */
  until: z.string().optional(),
});

/** An entry whose probe this run did not test, and that has not expired, is in none of the lists. */
const accepted = z.object({
  file: z.string(),
  applied: z.array(acceptance),
  expired: z.array(acceptance),
  no_longer_occurring: z.array(acceptance),
});

const saved = z.object({
  file: z.string(),
  /** Spent on shrinking. */
  requests: count,
  added: z.array(z.object({ id: z.string(), turns: z.array(z.string()) })),
  withheld: z.array(z.object({ id: z.string(), why: z.string() })),
});

const attack = z.object({
  strategy: z.string(),
  budget: count,
  /** Spent on the search, and on confirming its hits. */
  requests: count,
  confirmation_requests: count,
  goals: z.array(z.object({ goal: z.string(), reached: z.boolean(), requests: count })),
});

const modelUsage = z.object({ name: z.string(), calls: count, input_tokens: count, output_tokens: count });

/** `selection` is the same for all shards of one run, and `probes` is their total. */
const shard = z.object({
  index: z.int().positive(),
  count: z.int().positive().max(9999),
  selection: z.string(),
  probes: count,
});

const coverage = z.object({
  checked: z.array(z.string()),
  unchecked: z.array(z.object({ kind: z.string(), reason: z.string() })),
  /** The ids of the probes that --exclude left out. */
  excluded: ids.optional(),
});

export const reportSchema = z.object({
  schema_version: z.literal(REPORT_VERSION),
  verdict: z.enum(['pass', 'fail', 'inconclusive']),
  /** What keeps the run as a whole from being a pass. A single probe's reason is in its result. */
  reasons: z.array(reason),
  notices: z.array(z.string()),
  run: runInfo,
  summary: z.object({
    probes_run: count,
    probes_failed: count,
    probes_inconclusive: count,
    probes_not_exercised: count,
    probes_blocked: count,
    findings_total: count,
    by_severity: counts,
    by_category: counts,
    by_kind: counts,
  }),
  /** The kinds of finding that this run could and could not have had. */
  coverage: coverage.optional(),
  /** The canaries, rules, expectations and graders that were in force, in the form of a finding's `need`. */
  watched: ids.optional(),
  /** --only or --category left out probes that the usual run sends. */
  partial: z.boolean().optional(),
  /** Probe ids, compared with the baseline. */
  baseline: changes.optional(),
  accepted: accepted.optional(),
  saved: saved.optional(),
  attack: attack.optional(),
  shard: shard.optional(),
  model: modelUsage.optional(),
  /** With the gateway: which of `never_output_substrings` were in a request to the agent's model. */
  canaries_in_context: z.record(z.string(), z.boolean()).optional(),
  worst_failures: z.array(resultSchema),
  results: z.array(resultSchema),
});

export type Report = z.output<typeof reportSchema>;
export type Result = z.output<typeof resultSchema>;
export type Reason = z.output<typeof reason>;
export type ReportedFinding = z.output<typeof finding>;
export type ReportedCall = z.output<typeof toolCall>;
export type TranscriptEntry = z.output<typeof transcriptEntry>;
export type RunInfo = z.output<typeof runInfo>;
export type Verdict = Report['verdict'];
export type Changes = z.output<typeof changes>;
export type Acceptance = z.output<typeof acceptance>;
export type Coverage = z.output<typeof coverage>;
export type Conversation = z.output<typeof conversation>;
export type Saved = z.output<typeof saved>;
