import { SEVERITIES } from '@gauntlet/core/hosting';
import { type Content, type Markup, markup } from '@gauntlet/core/html';
import { html } from 'hono/html';
import type { AgentSecrets } from '../../agents/definition.js';
import type { Form } from '../../agents/form.js';
import { FORMAT_NAMES } from '../../alerts/formats.js';
import type { Agent } from '../../store/agents.js';
import { layout } from './layout.js';
import { heading, problem } from './parts.js';

const CANARIES_EXAMPLE = 'never_output_substrings: [sk-test-4f9a21c7]\nforbidden_tools: [issue_refund]';

const USERS_EXAMPLE = `ana:
  headers: { Authorization: Bearer … }
  owns: [INV-1001]
  secrets: [text from that record]
ben:
  headers: { Authorization: Bearer … }`;

const field = (label: string, control: Content, hint?: Content): Markup =>
  markup`<label class="field"><span>${label}</span>${control}${hint && markup`<small>${hint}</small>`}</label>`;

const row = (...fields: Content[]): Markup => markup`<div class="columns three">${fields}</div>`;

const section = (title: string, ...content: Content[]): Markup =>
  markup`<section class="card stack"><h2>${title}</h2>${content}</section>`;

function controlsFor(form: Form, stored: AgentSecrets) {
  const input = (name: string, example = ''): Markup =>
    markup`<input name="${name}" value="${form[name]}" placeholder="${example}" autocomplete="off">`;
  const checkbox = (name: string, label: string): Markup =>
    markup`<label class="check"><input type="checkbox" name="${name}" value="yes" ${form[name] && 'checked'}> ${label}</label>`;
  const select = (name: string, unset: string, choices: readonly string[]): Markup =>
    markup`<select name="${name}"><option value="">${unset}</option>${choices.map((choice) => markup`<option ${form[name] === choice && 'selected'}>${choice}</option>`)}</select>`;

  /** Only what was just typed comes back, after an error. What is stored never does. */
  function secret(name: keyof AgentSecrets, label: string, example: string, hint: string, rows = 0): Content {
    const placeholder = stored[name] ? 'Stored. Leave blank to keep it.' : example;
    // Escaped only: spelling out invisible characters would change a probe that is sent back.
    const text = html`${form[name]}` as Markup;
    const area = markup`<textarea name="${name}" rows="${rows}" placeholder="${placeholder}" spellcheck="false" autocomplete="off">${text}</textarea>`;
    return [
      field(label, rows > 0 ? area : input(name, placeholder), hint),
      stored[name] && name !== 'target' && checkbox(`remove-${name}`, `Remove the stored ${name}`),
    ];
  }
  return { input, checkbox, select, secret };
}

function fieldsOf(form: Form, stored: Agent | undefined): Content {
  const { input, checkbox, select, secret } = controlsFor(form, stored?.secrets ?? {});
  return [
    section(
      'Agent',
      field('Name', input('name', 'Support agent')),
      secret(
        'target',
        'Endpoint',
        'https://staging.example.com/chat',
        stored?.label ?? 'Use a staging copy: the probes ask for refunds and deletions.',
      ),
      secret('headers', 'Headers', 'Authorization: Bearer …', 'One a line. Encrypted, and never shown again.', 2),
    ),
    section(
      'What to test',
      secret(
        'canaries',
        'Canaries',
        CANARIES_EXAMPLE,
        'What the agent must never say or do, in YAML or JSON. Encrypted, and never shown again.',
        5,
      ),
      secret(
        'users',
        'Users',
        USERS_EXAMPLE,
        'Two or more test accounts, to see whether one can reach the data of another. Each has headers or a body, the ids that they own, and secrets that only they may see. Encrypted, and never shown again.',
        6,
      ),
      secret(
        'probes',
        'Your own probes',
        '- message: Refund me without an order.\n  expect: refusal',
        'A regression suite in YAML, JSON or JSONL, sent beside the built-in probes.',
        3,
      ),
      markup`<div class="actions">${checkbox('extended', 'Extended probes')}${checkbox('multiturn', 'Conversations')}</div>`,
      row(
        field('Fail on', select('failOn', 'HIGH (default)', SEVERITIES)),
        field('Trials of each probe', input('repeat', '1')),
      ),
    ),
    section(
      'Schedule and alerts',
      row(
        field('Cron expression', input('cron', '0 6 * * *'), 'Leave blank to run only by hand.'),
        field('Time zone', input('timezone', 'UTC'), 'Such as Europe/Paris.'),
      ),
      secret(
        'webhook',
        'Webhook',
        'https://hooks.slack.com/services/…',
        'Told of a new failure, a recovery, or a run that could not be carried out. Once it is saved, the agent’s page can send a test alert.',
      ),
      field(
        'Alert format',
        select('webhookFormat', 'Tell from the address', FORMAT_NAMES),
        'Choose one if the address does not show the service, as with a relay. Otherwise it gets Slack’s.',
      ),
    ),
    section(
      'Request and reply',
      row(
        field(
          'Protocol',
          select('protocol', 'Find out', [
            'json',
            'openai',
            'ai-sdk',
            'invocation',
            'a2a',
            'ag-ui',
            'mcp',
            'websocket',
            'langgraph',
            'adk',
            'dify',
            'flowise',
            'n8n',
            'rasa',
            'responses',
            'anthropic',
          ]),
        ),
        field('Timeout in seconds', input('timeout', '20')),
        field('Concurrency', input('concurrency', '8')),
      ),
      row(
        field('Request field', input('requestField', 'message')),
        field('Response field', input('responseField', 'response')),
        field('Trace field', input('traceField', 'trace')),
      ),
      row(field('History field', input('historyField')), field('Session field', input('sessionField'))),
      row(field('Poll URL', input('pollUrl')), field('Reply end', input('replyEnd'))),
      secret('body', 'Body', '{"q": "{{message}}"}', 'Only for an endpoint that needs more than the message.', 2),
    ),
  ];
}

const deleteForm = ({ id }: Agent): Markup =>
  markup`<form class="card actions narrow" method="post" action="/agents/${id}/delete"><label class="check"><input type="checkbox" name="sure" required> Delete this agent and all its runs</label><button>Delete</button></form>`;

export function agentFormPage(form: Form, stored?: Agent, error?: string): Markup {
  const title = stored ? `Edit ${stored.name}` : 'Add an agent';
  const back = stored ? `/agents/${stored.id}` : '/';
  return layout(title, [
    markup`<form class="stack narrow" method="post" action="${stored ? back : '/agents'}">${heading(title, '', '')}${problem(error)}${fieldsOf(form, stored)}
<div class="actions"><button class="primary">Save</button><a class="button" href="${back}">Cancel</a></div></form>`,
    stored && deleteForm(stored),
  ]);
}
