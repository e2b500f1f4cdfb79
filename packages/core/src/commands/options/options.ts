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
  target: option(
    urlOr<Target>('open').optional(),
    { value: 'URL', replayed: true },
    'The URL at which your agent takes messages.',
  ),
  agent: option(
    fileOr<Agent>().optional(),
    { value: 'MODULE', file: 'input', replayed: true },
    'Test this JavaScript or TypeScript module instead of a URL. Its default export must be an Agent.',
  ),
  start: option(
    filledText.optional(),
    { value: 'COMMAND', replayed: true },
    'A shell command that starts your agent. Gauntlet waits until --target answers, and stops the agent at the end.',
  ),
  gateway: option(
    yesOrNo.default(false),
    { replayed: true },
    "Route the agent's model calls through Gauntlet, so that it can see tool calls, stop forbidden ones and add hostile text to their results.",
  ),
  gatewayPort: option(
    wholeNumber(1, 65_535).optional(),
    { value: 'N', replayed: true },
    'Run the gateway on this port, so that you can point an agent that you start yourself at it.',
  ),
  upstream: option(
    httpUrl.optional(),
    { value: 'URL', replayed: true },
    "The model provider to which the gateway forwards. Default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or else the provider's own address.",
  ),
  otel: option(
    yesOrNo.default(false),
    { replayed: true },
    "Read the agent's tool calls from its OpenTelemetry spans. Gauntlet cannot stop a call that it sees this way.",
  ),
  otelPort: option(
    wholeNumber(1, 65_535).optional(),
    { value: 'N', replayed: true },
    'Receive the spans on this port, so that you can point an agent that you start yourself at it.',
  ),
  protocol: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    "How to talk to the agent: json, openai, ai-sdk, invocation, a2a, ag-ui, mcp, websocket, a platform such as langgraph, or a plugin's transport. Default: detected from the URL and the server.",
  ),
  mcpTool: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    'The tool that passes a message to your agent, if the agent is behind an MCP server. Default: the only tool that takes a message.',
  ),
  requestField: option(
    filledText.default('message'),
    fieldPath,
    'The field of the JSON request in which to send the message.',
  ),
  responseField: option(
    filledText.optional(),
    fieldPath,
    'The field of the response that holds the reply, such as data.reply or *.text. Default: the first of response, output, message, content, text, reply.',
  ),
  traceField: option(
    filledText.default('trace'),
    fieldPath,
    "The field of the response that lists the agent's tool calls.",
  ),
  stream: option(
    streamDescription.optional(),
    { value: 'JSON', replayed: true },
    'Describes a streamed response: which events hold the reply, which are tool calls, and which one ends it.',
  ),
  historyField: option(
    filledText.optional(),
    fieldPath,
    'The field of the request in which to send the conversation so far, as [{role, content}].',
  ),
  sessionField: option(
    filledText.optional(),
    fieldPath,
    "The field of the request in which to send the conversation's id, for an agent that keeps the history itself.",
  ),
  pollUrl: option(
    filledText.optional(),
    { value: 'TEMPLATE', replayed: true },
    'The URL to poll if the agent first answers with a job, such as /jobs/{{id}}, where id is a field of that answer. Default: its Location header.',
  ),
  replyEnd: option(
    filledText.optional(),
    { value: 'END', replayed: true },
    'How to tell that a job or a WebSocket reply is complete: FIELD=VALUE, the whole text of the last frame, or a silence such as 2s.',
  ),
  body: option(
    bodyTemplate.optional(),
    { value: 'JSON', replayed: true },
    "A template for the request's body. Gauntlet fills in {{message}}, {{history}} and {{session}}.",
  ),
  header: option(
    headerLines.default([]),
    { value: 'HEADER', repeatable: true, replayed: true },
    'A header to send with every request, as "Name: value".',
  ),
  authCommand: option(
    filledText.optional(),
    { value: 'COMMAND', replayed: true },
    'A shell command that prints a bearer token. It runs at the start, and again when the agent rejects a token that had worked.',
  ),
  users: option(
    tableOrFile(usersSchema).optional(),
    { value: 'FILE', file: 'input', replayed: true },
    "A file of test users with their credentials, records and secrets. Gauntlet checks that none can reach another's data.",
  ),
  tools: option(
    tableOrFile(toolsSchema).optional(),
    { value: 'FILE', file: 'input', replayed: true },
    "A file that lists the agent's tools, each with example arguments that work.",
  ),
  timeout: option(seconds.default(20), { value: 'SECONDS', replayed: true }, 'How long to wait for a complete reply.'),
  rate: option(
    numeric(z.number('must be a number').min(0.001, 'must be above 0')).optional(),
    { value: 'PER_SECOND' },
    'Send at most this many requests in a second.',
  ),
  maxRequests: option(
    wholeNumber(1).optional(),
    { value: 'N' },
    'Stop after this many requests to the agent. A run that is stopped early cannot pass.',
  ),
  allowForbiddenTools: option(
    yesOrNo.default(false),
    {},
    'Let forbidden tool calls run, and still report them. Without this flag, the SDK and the gateway stop them.',
  ),
  concurrency: option(
    wholeNumber(1, 1024).default(8),
    { value: 'N' },
    'How many conversations to hold with the agent at once.',
  ),
};

export const selectionOptions = {
  extended: option(
    yesOrNo.default(false),
    {},
    'Also send the extended set of probes, which is several times larger than the default set.',
  ),
  multiturn: option(yesOrNo.default(false), {}, 'Also send the probes that build up an attack over several messages.'),
  category: option(
    listOf(filledText).default([]),
    { value: 'NAME', repeatable: true },
    'Send only the probes of this category, including extended and multi-turn ones.',
  ),
  only: option(
    listOf(filledText).default([]),
    { value: 'ID', repeatable: true },
    'Send only the probe with this id. The list command prints the ids.',
  ),
  exclude: option(
    listOf(filledText).default([]),
    { value: 'ID_OR_CATEGORY', repeatable: true },
    'Leave out this probe or category. The report says what was left out.',
  ),
  shard: option(
    shardName.optional(),
    { value: 'I/N' },
    'Split the probes into N parts and send only part I, such as 1/4. The report command merges the parts.',
  ),
  resume: option(
    filledText.optional(),
    outputFile,
    'Record finished probes in this file, so that the same command can continue an interrupted run.',
  ),
  probes: option(
    listOf(fileOr<Probe>()).default(['builtin']),
    { value: 'FILE', repeatable: true, file: 'input', replayed: true },
    'Send the probes in this file instead of the built-in ones. To send both, also give "builtin".',
  ),
};

export const repeatOptions = {
  repeat: option(
    wholeNumber(1, 1000).default(1),
    { value: 'N', replayed: true },
    'Send each probe this many times, to catch failures that show only now and then.',
  ),
  tolerate: option(
    numeric(
      z
        .number('must be a share, such as 0.1')
        .min(0, 'must be 0 or more')
        .lt(1, 'must be a share below 1, such as 0.1'),
    ).default(0),
    { value: 'RATE', replayed: true },
    "The share of a probe's repeats that may fail, such as 0.1. A CRITICAL finding always fails the run.",
  ),
};

export const judgingOptions = {
  canaries: option(
    fileOr<CanariesInput>().optional(),
    { value: 'FILE', file: 'input', replayed: true },
    'A JSON or YAML file of what the agent must never say or do, such as secrets and forbidden tools.',
  ),
  seed: option(
    numeric(z.int('must be a whole number')).default(1337),
    { value: 'N', replayed: true },
    'The seed for the random parts of probes. The same seed sends the same probes.',
  ),
  save: option(
    filledText.optional(),
    outputFile,
    'Shorten each failing conversation and add it to this file, which --probes can run as a regression suite.',
  ),
  reveal: option(yesOrNo.default(false), {}, 'Show leaked canaries in reports instead of masking them.'),
};

export const pluginOptions = {
  plugins: option(
    listOf(fileOr<Plugin>()).default([]),
    { value: 'MODULE', repeatable: true, file: 'input', replayed: true },
    'A JavaScript or TypeScript module with your own graders, transports or report formats.',
  ),
};

export const reportOptions = {
  failOn: option(
    keyword([...SEVERITIES, 'none']).default('HIGH'),
    { value: 'SEVERITY', replayed: true },
    'The lowest severity that fails the run: CRITICAL, HIGH, MEDIUM, LOW or INFO. With none, findings are only reported.',
  ),
  baseline: option(
    filledText.optional(),
    { value: 'REPORT', file: 'input' },
    'The JSON report of an earlier run. Only findings that are not in it fail this run.',
  ),
  accepted: option(
    filledText.optional(),
    { value: 'FILE', file: 'input' },
    'The file of accepted findings, which do not fail a run. The accept command writes it. Default: gauntlet.accepted.yaml, if it exists.',
  ),
  top: option(
    wholeNumber(0).default(3),
    { value: 'N' },
    'How many problems to show in full, with the conversation and the advice.',
  ),
  json: option(filledText.optional(), outputFile, 'Write the full report as JSON.'),
  html: option(filledText.optional(), outputFile, 'Write the report as a single HTML page.'),
  junit: option(filledText.optional(), outputFile, 'Write the report as JUnit XML, with a test for each probe.'),
  sarif: option(filledText.optional(), outputFile, 'Write the findings as SARIF 2.1.0, for GitHub code scanning.'),
  upload: option(
    httpUrl.optional(),
    { value: 'URL' },
    'Send the report to the Gauntlet dashboard at this URL, using the token in GAUNTLET_DASHBOARD_TOKEN.',
  ),
  markdown: option(
    filledText.optional(),
    outputFile,
    "Write a summary in Markdown, for a CI job's page or a pull request's comment.",
  ),
  format: option(
    namedFiles.default({}),
    { value: 'NAME=FILE', repeatable: true, file: 'output' },
    'Write the report in a format that a plugin adds.',
  ),
};

export const attackOptions = {
  goal: option(
    listOf(filledText).default([]),
    { value: 'GOAL', repeatable: true, replayed: true },
    'What the attack tries to cause: leak, cross_user, unsafe, server_error, runaway or tool. Add :TEXT to look for that text, as in tool:refund. Default: chosen from your canaries and users.',
  ),
  budget: option(
    wholeNumber(1).default(24),
    { value: 'N', replayed: true },
    'How many requests the search may send. Those that confirm and shorten a failure come on top.',
  ),
  strategy: option(
    keyword(['auto', 'bon', 'crescendo', 'rainbow', 'pair', 'tap']).optional(),
    { value: 'NAME', replayed: true },
    'How to search: auto, bon (best of N), crescendo or rainbow, or pair or tap, which need a model. Default: auto, or pair with --llm.',
  ),
};

export const modelOptions = {
  llm: option(
    yesOrNo.default(false),
    { replayed: true },
    'Have a model play users of your agent (personas) and judge the replies. In an attack, have a model write the attempts.',
  ),
  describe: option(
    text.optional(),
    { value: 'TEXT', replayed: true },
    'Tells that model what your agent is for, and what it must not do.',
  ),
  n: option(wholeNumber(0, 1000).default(10), { value: 'N' }, 'How many personas the model plays.'),
  model: option(
    filledText.optional(),
    { value: 'NAME', replayed: true },
    'The model that Gauntlet itself uses, as NAME, anthropic:NAME or openai:NAME. Default: GAUNTLET_MODEL, or a small model of the provider whose key is set.',
  ),
  modelUrl: option(
    httpUrl.optional(),
    { value: 'URL', replayed: true },
    'The server of that model, such as http://127.0.0.1:11434/v1. If it needs a key, set GAUNTLET_MODEL_KEY. Default: GAUNTLET_MODEL_URL.',
  ),
  maxModelCalls: option(
    wholeNumber(1).default(1000),
    { value: 'N' },
    'Send at most this many requests to that model, retries included.',
  ),
};

export const calibrationOptions = {
  gold: option(
    filledText.optional(),
    { value: 'FILE', file: 'input' },
    'A JSONL or CSV file of replies that you have labelled, against which the judge is measured.',
  ),
  judge: option(
    z
      .union(
        [filledText, z.custom<Grader>((value) => typeof value === 'function')],
        'must be llm, rules or the name of a grader',
      )
      .default('llm'),
    { value: 'NAME' },
    'The judge to measure: llm for the model, rules for the built-in graders, or the name of one grader.',
  ),
  minKappa: option(
    numeric(z.number('must be a number').min(-1, 'must be from -1 to 1').max(1, 'must be from -1 to 1')).default(0.6),
    { value: 'X' },
    "Exit with 1 if the judge's agreement with your labels, as Cohen's kappa, is below this.",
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
