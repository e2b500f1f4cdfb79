import { UsageError } from '@gauntlet/core';
import { z } from 'zod';
import type { SecretField, SettingField } from './definition.js';

/** Pasted YAML may be indented as a whole, so its first line keeps its indent. */
const trimmed = (text: string): string => (text.trim().includes('\n') ? text.trimEnd() : text.trim());

export const formSchema = z.record(z.string(), z.string().transform(trimmed).catch(''));

export type Form = z.output<typeof formSchema>;

export type Field = 'name' | SettingField | SecretField;

export const LABELS: Record<Field, string> = {
  name: 'Name',
  target: 'Endpoint',
  headers: 'Headers',
  canaries: 'Canaries',
  users: 'Users',
  probes: 'Your own probes',
  extended: 'Extended probes',
  multiturn: 'Conversations',
  failOn: 'Fail on',
  repeat: 'Trials of each probe',
  cron: 'Cron expression',
  timezone: 'Time zone',
  webhookFormat: 'Alert format',
  webhook: 'Webhook',
  protocol: 'Protocol',
  timeout: 'Timeout in seconds',
  concurrency: 'Concurrency',
  requestField: 'Request field',
  responseField: 'Response field',
  traceField: 'Trace field',
  historyField: 'History field',
  sessionField: 'Session field',
  mcpTool: 'MCP tool',
  pollUrl: 'Poll URL',
  replyEnd: 'Reply end',
  stream: 'Stream',
  body: 'Body',
};

/** What is wrong with each field. */
export type Problems = Partial<Record<Field, string>>;

export class FormError extends UsageError {
  readonly problems: Problems;

  constructor(problems: Problems) {
    super(Object.values(problems).join('\n'));
    this.problems = problems;
  }
}
