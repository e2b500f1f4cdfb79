import { type Options, UsageError } from '@gauntlet/core';
import { messageOf, PROTOCOLS, parseCanaries, resolveSettings, SEVERITIES } from '@gauntlet/core/hosting';
import { listProbes } from '@gauntlet/core/internal';
import { problemWithUrl } from './addresses.js';
import { type AgentSettings, headerLines, pastedProbes, pastedStream, pastedUsers } from './definition.js';
import { type Field, LABELS } from './fields.js';
import { problemWithCron } from './schedule.js';
import { problemWithZone } from './zones.js';

export const MAX_NAME_CHARS = 200;

interface Surroundings {
  settings: AgentSettings;
  target: string | undefined;
  now: number;
}

/** Throws a `UsageError` that says what to change. */
type Check = (text: string, surroundings: Surroundings) => unknown;

function refuse(problem: string | false | undefined): void {
  if (problem) throw new UsageError(problem);
}

/** Core says what an option must be, after the name of its flag. */
const checkOption = (subject: string, option: Options): Promise<unknown> =>
  resolveSettings(option).catch((error) => refuse(messageOf(error).replace(/^--[a-z-]+/gm, subject)));

/** Core's readers of files pass on what the parser of YAML, of schemas or of patterns said. */
export const inOwnWords = (message: string): string =>
  message
    .replace(/not valid YAML: .*\. (?=Check the|It has|Its lines|Put text)/g, 'this cannot be read as YAML or JSON. ')
    .replace(/Invalid regular expression.*/g, 'is not a regular expression. Check its brackets and backslashes.')
    .replace(/(?<=: )(Invalid|Too small|Too big|Unrecognized)\b.*/g, 'is missing, or is not of the right kind.');

/** In a file these are filled in. Left as text, a canary could never be found, and its leak would pass. */
const refuseVariables = (value: unknown): void =>
  refuse(
    /\$\{[A-Za-z_]\w*\}/.test(JSON.stringify(value) ?? '') &&
      `The dashboard does not fill in \${NAME} from its environment. Enter the value itself.`,
  );

const address =
  (subject: string, mayBeSocket: boolean): Check =>
  (url) => {
    refuseVariables(url);
    const problem = problemWithUrl(url, { mayBeSocket });
    refuse(
      problem && `${subject} ${problem}${mayBeSocket && /https:..$/.test(problem) ? ', or ws:// or wss://' : ''}.`,
    );
  };

const MESSAGE_FIELDS = ['requestField', 'historyField', 'sessionField'] as const;

const apartFromEarlier =
  (field: (typeof MESSAGE_FIELDS)[number]): Check =>
  (path, { settings }) => {
    const paths = { requestField: 'message', ...settings };
    const twin = MESSAGE_FIELDS.slice(0, MESSAGE_FIELDS.indexOf(field)).find((earlier) => paths[earlier] === path);
    refuse(twin && `The ${LABELS[field].toLowerCase()} must differ from the ${LABELS[twin].toLowerCase()}.`);
  };

export const CHECKS: Partial<Record<Field, Check>> = {
  target: address('The endpoint', true),
  webhook: address('The webhook', false),
  headers(text) {
    refuseVariables(text);
    return checkOption('The header', { header: headerLines(text) });
  },
  body: (body) => checkOption('The body', { body }),
  users: (text) => refuseVariables(pastedUsers(text)),
  canaries(text) {
    const canaries = parseCanaries(text, LABELS.canaries);
    refuse(
      Object.values(canaries).every((value) => value === undefined) &&
        'The canaries are empty. Add one, such as never_output_substrings, or leave the field blank.',
    );
    refuseVariables(canaries.never_output_substrings);
  },
  async probes(text) {
    const probes = pastedProbes(text);
    refuseVariables(probes.map(({ canaries }) => canaries?.never_output_substrings));
    await listProbes({ probes: ['builtin', ...probes] });
  },
  protocol(typed, { target = '' }) {
    const protocol = typed.toLowerCase();
    refuse(!PROTOCOLS.includes(protocol) && 'Choose a protocol from the list.');
    refuse(
      /^wss?:/i.test(target) && protocol !== 'websocket' && 'A ws:// or wss:// endpoint needs the protocol websocket.',
    );
  },
  async stream(text) {
    const stream = pastedStream(text);
    await resolveSettings({ stream }).catch(() =>
      refuse(
        'The stream needs a rule under "text", as in text: { event: say, at: words }. Its other keys are calls, results, end, error, hidden-calls and shows-all-calls. Check the keys of each rule too.',
      ),
    );
  },
  historyField: apartFromEarlier('historyField'),
  sessionField: apartFromEarlier('sessionField'),
  timeout: (timeout) => checkOption('The timeout', { timeout }),
  concurrency: (concurrency) => checkOption('The concurrency', { concurrency }),
  repeat: (repeat) => checkOption('The number of trials', { repeat }),
  extended: (extended) => checkOption('This choice', { extended }),
  multiturn: (multiturn) => checkOption('This choice', { multiturn }),
  failOn: (typed) =>
    refuse(!SEVERITIES.some((severity) => severity === typed.toUpperCase()) && 'Choose a severity from the list.'),
  cron: (cron, { now }) => refuse(problemWithCron(cron, now)),
  timezone: (zone) => refuse(problemWithZone(zone)),
};

export const problemWithName = (name: string): string | undefined =>
  name === '' || name.length > MAX_NAME_CHARS || /\p{Cc}/u.test(name)
    ? `Give the agent a name of up to ${MAX_NAME_CHARS} characters.`
    : undefined;
