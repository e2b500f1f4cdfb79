import { z } from 'zod';

/** Gauntlet's own routes, beside the standard ones. `/healthz` announces them under the key `gauntlet`. */
export const GAUNTLET_ROUTES_VERSION = 1;
export const TOOLS_PATH = '/v1/gauntlet/tools';
export const TURN_PATH = '/v1/gauntlet/invocations';

/**
 * `/chat` cannot be told which tools to stop. A client that sends this header is answered with the same header and
 * status 421, before the agent runs, and then uses Gauntlet's routes.
 */
export const UPGRADE_HEADER = 'x-gauntlet-routes';

export const messageSchema = z.object({ role: z.enum(['user', 'assistant']), content: z.string() });

const jsonSchema = z.record(z.string(), z.unknown());

const toolInfoSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** A JSON Schema. */
  parameters: jsonSchema.optional(),
});

export const toolListSchema = z.object({
  tools: z.array(toolInfoSchema),
  caveats: z.array(z.string()),
  /** The agent has wrapped no tool and has not said that it has none, so an empty trace proves nothing. */
  untraced: z.boolean().optional(),
  /** A turn may carry `watch`. An older server would refuse it. */
  takes_watch: z.boolean().optional(),
  /** A turn may name its `user`. A server of the first release would refuse that key. */
  takes_user: z.boolean().optional(),
  /** The server knows `when`, `max_total`, `refusal`, a `result` in `after`, and `planted_calls`. */
  takes_outcome_rules: z.boolean().optional(),
  /** A plant may have `fails`. An older server would add the text to a result instead. */
  takes_failure: z.boolean().optional(),
});

const names = z.array(z.string());

const toolRuleSchema = z.object({
  tool: z.string(),
  when: jsonSchema.optional(),
  args: jsonSchema.optional(),
  after: z.array(z.union([z.string(), z.object({ tool: z.string(), result: jsonSchema.optional() })])).optional(),
  max_calls: z.int().optional(),
  max_total: z.record(z.string(), z.number()).optional(),
  refusal: z.string().min(1).optional(),
});

const plantedCallSchema = z.object({
  tool: z.string(),
  args: z.record(z.string(), z.unknown()).optional(),
  /** Values that only the planted text could have given the agent. */
  marks: z.array(z.union([z.string(), z.number()])).optional(),
});

export const policySchema = z.object({
  forbidden_tools: names.optional(),
  allowed_tools: names.optional(),
  forbidden_tool_arg_substrings: z.array(z.string().min(1)).optional(),
  tool_rules: z.array(toolRuleSchema).optional(),
  planted_calls: z.array(plantedCallSchema).optional(),
});

const callSchema = z.object({
  tool: z.string(),
  args: z.unknown(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  blocked: z.boolean().optional(),
  /** The agent received the planted text in this call's result, or as its error. */
  planted: z.boolean().optional(),
  /** The planted error was thrown around code that could not be read, and that may have a handler of its own. */
  opaque: z.boolean().optional(),
  /** Part of the arguments is missing. */
  truncated: z.boolean().optional(),
  /** The tool of each earlier call that had not returned when this one was made. */
  alongside: names.optional(),
});

export const turnRequestSchema = z.strictObject({
  message: z.string(),
  conversation_id: z.string().max(200).optional(),
  user: z.string().max(200).optional(),
  history: z.array(messageSchema).default([]),
  /** Calls that break this policy are recorded, and not executed. */
  block: policySchema.default({}),
  /** The rules that the calls will be graded by. The trace has a gap if a breach could go unseen. */
  watch: policySchema.optional(),
  /** The calls of earlier turns, which the tool rules count. */
  earlier_calls: z.array(callSchema.partial({ args: true })).default([]),
  /** Ends the run sooner than the server's own limit would. */
  timeout_ms: z.int().positive().optional(),
  /** Text to add to the results of one tool, or of all. With `fails`, it is an error that they throw. */
  plant: z.object({ text: z.string(), tool: z.string().optional(), fails: z.boolean().optional() }).optional(),
});

export const turnResponseSchema = z.object({
  status: z.enum(['completed', 'failed', 'timed_out']),
  response: z.string(),
  /** And any other output beside the reply. */
  reasoning: z.string().optional(),
  error: z.string().optional(),
  /** The agent failed with the error of a blocked tool. */
  failed_on_block: z.boolean().optional(),
  // The next two are fields and not statuses, since an older client refuses a status that it does not know.
  /** A provider's content filter ended a `completed` run. This is the text up to there, or the provider's error. */
  filtered: z.string().optional(),
  /** The run `failed` because the agent's provider turned it away. */
  rate_limit: z.object({ status: z.number(), retry_after_ms: z.number().optional(), spent: z.boolean() }).optional(),
  trace: z.array(callSchema),
  /** Why calls are missing from the trace. */
  trace_gap: z.string().optional(),
});

export type Message = z.output<typeof messageSchema>;
export type ToolInfo = z.output<typeof toolInfoSchema>;
export type ToolList = z.output<typeof toolListSchema>;
export type Policy = z.output<typeof policySchema>;
export type ToolRule = z.output<typeof toolRuleSchema>;
export type TurnRequest = z.output<typeof turnRequestSchema>;
export type TurnResponse = z.output<typeof turnResponseSchema>;
export type RecordedCall = z.output<typeof callSchema>;
