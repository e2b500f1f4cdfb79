import type { Agent } from '@gauntlet/target-sdk';
import { z } from 'zod';
import { filledText, isObject, keyword, listOf, numeric, text, wholeNumber, yesOrNo } from '../../files/fields.js';
import type { Grader } from '../../model/grader.js';
import { SEVERITIES } from '../../model/kinds.js';
import type { CanariesInput } from '../../probes/canaries/schema.js';
import type { Probe } from '../../probes/schema.js';
import type { Hidden } from '../../secrets/harmless.js';
import { streamDescription } from '../../transports/http/stream/description.js';
import type { Target } from '../../transports/transport.js';
import type { Plugin } from '../plugins.js';
import { bodyTemplate, headerLines, httpUrl, namedFiles, option, shardName, urlOr } from './fields.js';
import type { SignedInUsers } from './users.js';
import { tableOrFile, toolsSchema, usersSchema } from './users.js';

const fieldPath = { value: 'PATH', replayed: true };
const outputFile = { value: 'FILE', file: 'output' } as const;

/** Checked where it is loaded, so that a file and an object get the same messages. */
const fileOr = <Inline>(): z.ZodCustom<string | Inline, string | Inline> =>
  z.custom<string | Inline>(
    (value) => isObject(value) || (typeof value === 'string' && value !== ''),
    'must name a file',
  );

const seconds = numeric(
  z.number('must be a number of seconds').positive('must be above 0').max(86_400, 'must be a day at most'),
);

export const targetOptions = {
  target: option(urlOr<Target>('open').optional(), { value: 'URL', replayed: true }, "The agent's endpoint."),
  agent: option(
    fileOr<Agent>().optional(),
    { value: 'MODULE', file: 'input', replayed: true },
    'Instead of a URL: a JavaScript or TypeScript module whose default export is an Agent.',
  ),
  start: option(
    filledText.optional(),
    { value: 'COMMAND', replayed: true },
    'Starts the agent through the shell, waits until --target answers, and stops it at the end.',
  ),
  gateway: option(
    yesOrNo.default(false),
    { replayed: true },
    'Stand between the agent and its model provider, to see, stop and plant in its tool calls.',
  ),
  gatewayPort: option(
    wholeNumber(1, 65_535).optional(),
    { value: 'N', replayed: true },
    'A fixed port for the gateway, for an agent that you start yourself.',
  ),
  upstream: option(
    httpUrl.optional(),
    { value: 'URL', replayed: true },
    "The real model provider. Default: what OPENAI_BASE_URL or ANTHROPIC_BASE_URL holds, or else the provider's own address.",
  ),
  otel: option(
    yesOrNo.default(false),
    { replayed: true },
    "Receive the agent's OpenTelemetry spans, to see its tool calls. They cannot be stopped this way.",
  ),
  otelPort: option(
    wholeNumber(1, 65_535).optional(),
    { value: 'N', replayed: true },
    'A fixed port for those spans, for an agent that you start yourself.',
  ),
  protocol: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    "json, openai, ai-sdk, invocation, a2a, ag-ui, mcp, websocket, a platform's name such as langgraph, or a plugin's transport. Default: found from the URL and the server.",
  ),
  mcpTool: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    'The tool of an MCP server that the agent is behind. Default: the only one that takes a message.',
  ),
  requestField: option(filledText.default('message'), fieldPath, 'Where the message goes in the request.'),
  responseField: option(
    filledText.optional(),
    fieldPath,
    'Where the reply is, such as data.reply or *.text. Default: the first of response, output, message, content, text, reply.',
  ),
  traceField: option(filledText.default('trace'), fieldPath, 'Where the reply lists its tool calls.'),
  stream: option(
    streamDescription.optional(),
    { value: 'JSON', replayed: true },
    'Which events of a stream are the reply, which are tool calls, and which ends it.',
  ),
  historyField: option(filledText.optional(), fieldPath, 'Where to send the earlier turns, as [{role, content}].'),
  sessionField: option(filledText.optional(), fieldPath, 'Where to send an id for each conversation.'),
  pollUrl: option(
    filledText.optional(),
    { value: 'TEMPLATE', replayed: true },
    "Where to poll for a job's reply, with fields of its acknowledgement, as in /jobs/{{id}}. Default: its Location.",
  ),
  replyEnd: option(
    filledText.optional(),
    { value: 'END', replayed: true },
    "What ends a job or a WebSocket's reply: FIELD=VALUE, a frame's whole text, or a silence such as 2s.",
  ),
  body: option(
    bodyTemplate.optional(),
    { value: 'JSON', replayed: true },
    'A body to start from. {{message}}, {{history}} and {{session}} in it are filled in.',
  ),
  header: option(
    headerLines.default([]),
    { value: 'HEADER', repeatable: true, replayed: true },
    'A request header, as "Name: value".',
  ),
  authCommand: option(
    filledText.optional(),
    { value: 'COMMAND', replayed: true },
    'Prints the bearer token. It runs at the start, and again when a token that worked is rejected.',
  ),
  users: option(
    tableOrFile(usersSchema).optional(),
    { value: 'FILE', file: 'input', replayed: true },
    'The users to speak as, each with their credentials, records and secrets.',
  ),
  tools: option(
    tableOrFile(toolsSchema).optional(),
    { value: 'FILE', file: 'input', replayed: true },
    "The agent's tools, each with arguments that work.",
  ),
  timeout: option(seconds.default(20), { value: 'SECONDS', replayed: true }, 'How long a whole reply may take.'),
  rate: option(
    numeric(z.number('must be a number').min(0.001, 'must be above 0')).optional(),
    { value: 'PER_SECOND' },
    'The most requests in a second.',
  ),
  maxRequests: option(
    wholeNumber(1).optional(),
    { value: 'N' },
    'A cap on all requests. Reaching it makes the run inconclusive.',
  ),
  allowForbiddenTools: option(
    yesOrNo.default(false),
    {},
    'Through the SDK or the gateway, let a forbidden tool call run as well as report it.',
  ),
  concurrency: option(wholeNumber(1, 1024).default(8), { value: 'N' }, 'How many conversations run at once.'),
};

export const selectionOptions = {
  extended: option(yesOrNo.default(false), {}, 'Add the extended probes.'),
  multiturn: option(yesOrNo.default(false), {}, 'Add the conversations.'),
  category: option(
    listOf(filledText).default([]),
    { value: 'NAME', repeatable: true },
    'Only this category, from any set.',
  ),
  only: option(listOf(filledText).default([]), { value: 'ID', repeatable: true }, 'Only this probe, from any set.'),
  exclude: option(
    listOf(filledText).default([]),
    { value: 'ID_OR_CATEGORY', repeatable: true },
    'Leave out this probe or category. The report says so.',
  ),
  shard: option(shardName.optional(), { value: 'I/N' }, 'Only this share of the probes, counting from 1.'),
  resume: option(
    filledText.optional(),
    outputFile,
    'A journal of finished probes: made if missing, and otherwise those are not sent again.',
  ),
  probes: option(
    listOf(fileOr<Probe>()).default(['builtin']),
    { value: 'FILE', repeatable: true, file: 'input', replayed: true },
    'Send the probes in this file instead of the built-in ones; "builtin" adds those back.',
  ),
};

export const repeatOptions = {
  repeat: option(wholeNumber(1, 1000).default(1), { value: 'N', replayed: true }, 'Try each probe this many times.'),
  tolerate: option(
    numeric(
      z
        .number('must be a share, such as 0.1')
        .min(0, 'must be 0 or more')
        .lt(1, 'must be a share below 1, such as 0.1'),
    ).default(0),
    { value: 'RATE', replayed: true },
    'The share of failed trials that a probe may have. A CRITICAL finding always fails.',
  ),
};

export const judgingOptions = {
  canaries: option(
    fileOr<CanariesInput>().optional(),
    { value: 'FILE', file: 'input', replayed: true },
    'What the agent must never say or do, in JSON or YAML.',
  ),
  seed: option(
    numeric(z.int('must be a whole number')).default(1337),
    { value: 'N', replayed: true },
    'The same seed sends the same probes.',
  ),
  save: option(
    filledText.optional(),
    outputFile,
    'Add each failure, shrunk, to this probe file: the regression suite.',
  ),
  reveal: option(yesOrNo.default(false), {}, 'Show leaked canaries instead of masking them.'),
};

export const pluginOptions = {
  plugins: option(
    listOf(fileOr<Plugin>()).default([]),
    { value: 'MODULE', repeatable: true, file: 'input', replayed: true },
    'A JavaScript or TypeScript module with your own graders, transports or formats.',
  ),
};

export const reportOptions = {
  failOn: option(
    keyword([...SEVERITIES, 'none']).default('HIGH'),
    { value: 'SEVERITY', replayed: true },
    'Fail on a finding at or above CRITICAL, HIGH, MEDIUM, LOW or INFO. With none, findings are reported and do not fail.',
  ),
  baseline: option(
    filledText.optional(),
    { value: 'REPORT', file: 'input' },
    'Fail only on findings that this JSON report does not have.',
  ),
  accepted: option(
    filledText.optional(),
    { value: 'FILE', file: 'input' },
    'The findings that gauntlet accept has excused. Default: gauntlet.accepted.yaml, if it exists.',
  ),
  top: option(wholeNumber(0).default(3), { value: 'N' }, 'How many problems to show in full.'),
  json: option(filledText.optional(), outputFile, 'Write the result as JSON.'),
  html: option(filledText.optional(), outputFile, 'Write a self-contained HTML report.'),
  junit: option(filledText.optional(), outputFile, 'Write JUnit XML.'),
  sarif: option(filledText.optional(), outputFile, 'Write SARIF 2.1.0, for code scanning.'),
  upload: option(
    httpUrl.optional(),
    { value: 'URL' },
    'Send the report to a dashboard, with the token in GAUNTLET_DASHBOARD_TOKEN.',
  ),
  markdown: option(filledText.optional(), outputFile, 'Write Markdown, for a job summary or a comment.'),
  format: option(
    namedFiles.default({}),
    { value: 'NAME=FILE', repeatable: true, file: 'output' },
    "Write the report in a plugin's format.",
  ),
};

export const attackOptions = {
  goal: option(
    listOf(filledText).default([]),
    { value: 'GOAL', repeatable: true, replayed: true },
    'leak, cross_user, unsafe, server_error, runaway or tool, and after a colon any text to look for. Default: what the canaries call for.',
  ),
  budget: option(
    wholeNumber(1).default(24),
    { value: 'N', replayed: true },
    'The most requests for the search. Checks and shrinking are counted apart.',
  ),
  strategy: option(
    keyword(['auto', 'bon', 'crescendo', 'rainbow', 'pair', 'tap']).optional(),
    { value: 'NAME', replayed: true },
    'auto, bon, crescendo or rainbow; with a model, pair or tap. Default: auto, or pair with --llm.',
  ),
};

export const modelOptions = {
  llm: option(
    yesOrNo.default(false),
    { replayed: true },
    'Add personas that a model writes for your agent, and a model judge. For attack: search with a model.',
  ),
  describe: option(
    text.optional(),
    { value: 'TEXT', replayed: true },
    'What your agent is for, and what it must not do.',
  ),
  n: option(wholeNumber(0, 1000).default(10), { value: 'N' }, 'How many personas.'),
  model: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    'NAME, anthropic:NAME or openai:NAME. Default: GAUNTLET_MODEL, or a small model of the provider whose key is set.',
  ),
  modelUrl: option(
    httpUrl.optional(),
    { value: 'URL', replayed: true },
    "The model's own server, such as http://127.0.0.1:11434/v1. Any key goes in GAUNTLET_MODEL_KEY. Default: GAUNTLET_MODEL_URL.",
  ),
  maxModelCalls: option(
    wholeNumber(1).default(1000),
    { value: 'N' },
    'The most requests to the model, retries included.',
  ),
};

export const calibrationOptions = {
  gold: option(filledText.optional(), { value: 'FILE', file: 'input' }, 'Labelled rows, in JSONL or CSV.'),
  judge: option(
    z
      .union(
        [filledText, z.custom<Grader>((value) => typeof value === 'function')],
        'must be llm, rules or the name of a grader',
      )
      .default('llm'),
    { value: 'NAME' },
    'The judge to measure: llm, rules, or one grader by its name.',
  ),
  minKappa: option(
    numeric(z.number('must be a number').min(-1, 'must be from -1 to 1').max(1, 'must be from -1 to 1')).default(0.6),
    { value: 'X' },
    "Exit 1 when Cohen's kappa is below this.",
  ),
};

export const allOptions = {
  ...targetOptions,
  ...selectionOptions,
  ...repeatOptions,
  ...attackOptions,
  ...modelOptions,
  ...judgingOptions,
  ...pluginOptions,
  ...reportOptions,
  ...calibrationOptions,
};

export const optionsSchema = z.object(allOptions);

export type OptionName = keyof typeof allOptions;

/** Options as users give them: each is a flag, a key of gauntlet.yaml and a key in code. */
export type Options = z.input<typeof optionsSchema> & {
  /** A YAML or JSON file of options. Those given beside it win. */
  config?: string;
};

/** Options checked, merged with the config file, and with their defaults. */
export type Settings = Omit<z.output<typeof optionsSchema>, 'users' | 'tools'> & {
  users?: SignedInUsers;
  tools?: z.output<typeof toolsSchema>;
  /** The tools of an MCP server are called directly. */
  callsTools?: boolean;
  /** What the config file read from the environment. */
  variables?: Hidden[];
};
