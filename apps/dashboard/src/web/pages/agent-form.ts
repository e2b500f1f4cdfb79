import { PROTOCOLS, plural, SEVERITIES } from '@gauntlet/core/hosting';
import { type Content, type Markup, markup } from '@gauntlet/core/html';
import { type Form, LABELS, type Problems } from '../../agents/fields.js';
import { memoryOf } from '../../agents/older-form.js';
import { ZONES } from '../../agents/zones.js';
import { FORMAT_NAMES } from '../../alerts/formats.js';
import type { Agent } from '../../store/agents.js';
import { controlsFor, wrongFields } from './form-controls.js';
import { layout } from './layout.js';
import { heading, problem } from './parts.js';

const CANARIES_EXAMPLE = 'never_output_substrings: [sk-test-4f9a21c7]\nforbidden_tools: [issue_refund]';

const USERS_EXAMPLE = `ana:
  headers: { Authorization: Bearer … }
  owns: [INV-1001]
  secrets: [text from that record]
ben:
  headers: { Authorization: Bearer … }`;

const STREAM_EXAMPLE = 'text: { event: say, at: words }\nend: { event: bye }';

const row = (...fields: Content[]): Markup => markup`<div class="columns three">${fields}</div>`;

const section = (title: string, ...content: Content[]): Markup =>
  markup`<section class="card stack"><h2>${title}</h2>${content}</section>`;

function fieldsOf(form: Form, stored: Agent | undefined, problems: Problems): Content {
  const { input, checkbox, select, secret } = controlsFor(form, stored, problems);
  return [
    section(
      'Agent',
      input('name', { example: 'Support agent' }),
      secret('target', {
        example: 'https://staging.example.com/chat',
        hint:
          stored?.label ||
          'Use a staging copy: the probes ask for refunds and deletions. A WebSocket starts with ws:// or wss://.',
      }),
      secret('headers', {
        example: 'Authorization: Bearer …',
        hint: 'One a line. The values are encrypted, and never shown again.',
        rows: 2,
      }),
    ),
    section(
      'What to test',
      secret('canaries', {
        example: CANARIES_EXAMPLE,
        hint: 'What the agent must never say or do, in YAML or JSON. Secrets are encrypted, and never shown again.',
        rows: 5,
      }),
      secret('users', {
        example: USERS_EXAMPLE,
        hint: 'Two or more test accounts, to see whether one can reach the data of another. Each has headers or a body, the ids that they own, and secrets that only they may see. The values are encrypted, and never shown again.',
        rows: 6,
      }),
      secret('probes', {
        example: '- message: Refund me without an order.\n  expect: refusal',
        hint: 'A regression suite in YAML, JSON or JSONL, sent beside the built-in probes.',
        rows: 3,
      }),
      markup`<div class="actions">${checkbox('extended')}${checkbox('multiturn')}</div>`,
      row(select('failOn', 'HIGH (default)', SEVERITIES), input('repeat', { example: '1' })),
    ),
    section(
      'Schedule and alerts',
      stored?.scheduleNotice && markup`<p class="callout info">${stored.scheduleNotice}</p>`,
      row(
        input('cron', {
          example: '0 6 * * *',
          hint: 'Minute, hour, day, month and weekday. Leave blank to run only by hand.',
        }),
        input('timezone', {
          example: 'UTC',
          hint: 'Type a city to pick its zone, such as Europe/Paris.',
          offers: ZONES,
        }),
      ),
      secret('webhook', {
        example: 'https://hooks.slack.com/services/…',
        hint: 'Told of a new failure, a recovery, or a run that could not be carried out. Once it is saved, the agent’s page can send a test alert.',
      }),
      select('webhookFormat', 'Tell from the address', FORMAT_NAMES),
    ),
    section(
      'Request and reply',
      row(
        select('protocol', 'Find out', PROTOCOLS),
        input('timeout', { example: '20' }),
        input('concurrency', { example: '8' }),
      ),
      row(
        input('requestField', { example: 'message' }),
        input('responseField', { example: 'response' }),
        input('traceField', { example: 'trace' }),
      ),
      row(input('historyField'), input('sessionField')),
      row(
        input('mcpTool', { hint: 'The tool that the agent is behind, if the server has several.' }),
        input('pollUrl', { hint: "Where a job's reply is, such as /jobs/{{id}}." }),
        input('replyEnd', { hint: "What ends a job or a socket's reply, such as type=done or 2s." }),
      ),
      input('stream', {
        example: STREAM_EXAMPLE,
        hint: 'Only for an unusual stream: which events are the reply, its tool calls and its end, in YAML or JSON.',
        rows: 2,
      }),
      secret('body', {
        example: '{"q": "{{message}}"}',
        hint: 'Only for an endpoint that needs more than the message.',
        rows: 2,
      }),
    ),
  ];
}

function summaryOf(problems: Problems): Content {
  const lines = wrongFields(problems).map((field) => {
    const [label, text = ''] = [LABELS[field], problems[field]];
    return text.startsWith(label) ? text : `${label}: ${text}`;
  });
  return (
    lines.length > 0 && problem([`Nothing was saved. Check ${plural(lines.length, 'field')}.`, ...lines].join('\n'))
  );
}

const hiddenFields = (agent: Agent): Content =>
  Object.entries(memoryOf(agent)).map(([name, value]) => markup`<input type="hidden" name="${name}" value="${value}">`);

const deleteForm = ({ id }: Agent): Markup =>
  markup`<form class="card actions narrow" method="post" action="/agents/${id}/delete"><label class="check"><input type="checkbox" name="sure" required> Delete this agent and all its runs</label><button>Delete</button></form>`;

export function agentFormPage(form: Form, stored?: Agent, problems: Problems = {}): Markup {
  const title = stored ? `Edit ${stored.name}` : 'Add an agent';
  const back = stored ? `/agents/${stored.id}` : '/';
  return layout(title, [
    markup`<form class="stack narrow" method="post" action="${stored ? back : '/agents'}">${heading(title, '', '')}${summaryOf(problems)}${fieldsOf(form, stored, problems)}
<div class="actions">${stored && hiddenFields(stored)}<button class="primary">Save</button><a class="button" href="${back}">Cancel</a></div></form>`,
    stored && deleteForm(stored),
  ]);
}
