import { type Content, markup } from '@gauntlet/core/html';
import { formatFor } from '../../alerts/formats.js';
import { failureOf, isDelivered } from '../../alerts/webhook.js';
import type { Agent } from '../../store/agents.js';
import { problem } from './parts.js';

export const testAlertButton = ({ id, secrets }: Agent): Content =>
  secrets.webhook &&
  markup`<form method="post" action="/agents/${id}/test-alert"><button>Send a test alert</button></form>`;

function adviceOn(status: number): string {
  if (status === 429 || status >= 500) return 'Try again in a while.';
  if ([400, 415, 422].includes(status)) return 'It may want another format, which you can choose under Edit.';
  return 'Check its address, which you can replace under Edit.';
}

/** `answered` comes from the page's address, so nothing but a status is taken from it. */
export function testAlertOutcome({ secrets, settings }: Agent, answered = ''): Content {
  if (!secrets.webhook || !/^\d{1,3}$/.test(answered)) return undefined;
  const status = Number(answered);
  const alert = `The test alert, in the format of ${formatFor(new URL(secrets.webhook), settings.webhookFormat)},`;
  return isDelivered(status)
    ? markup`<p class="callout pass" role="status">${alert} was sent, and the webhook accepted it with HTTP ${status}. See that it shows in your channel.</p>`
    : problem(`${alert} was not delivered to the webhook. ${failureOf(status)} ${adviceOn(status)}`);
}
