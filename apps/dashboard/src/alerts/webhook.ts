import { setTimeout as sleep } from 'node:timers/promises';
import { headersFor } from '@gauntlet/core/hosting';
import { addressOf } from '@gauntlet/core/html';
import { request } from 'undici';
import type { Definition } from '../agents/definition.js';
import { createOutbound } from '../agents/outbound.js';
import type { Agent } from '../store/agents.js';
import type { Line } from '../store/outbox.js';
import type { Store } from '../store/store.js';
import { addressFor, FORMATS, formatFor, type Message } from './formats.js';
import { testLines } from './wording.js';

const WAITS_MS = [0, 1000, 5000];
const TIMEOUT_MS = 10_000;

/** Long enough for a weekend. */
const PATIENCE_MS = 3 * 24 * 3_600_000;

/** Enough for any service's account of an error. */
const ANSWER_CHARS = 2000;

/** A chat would cut a longer link, or have no room for the rest. */
const LINK_CHARS = 500;

export const isDelivered = (status: number): boolean => status >= 200 && status < 300;

/** Says what went wrong without the URL, which is the webhook's secret. */
export const failureOf = (status: number): string =>
  status === 0 ? 'It could not be reached.' : `It answered HTTP ${status}.`;

async function startOf(body: AsyncIterable<Buffer>): Promise<string> {
  let text = '';
  for await (const chunk of body) {
    text += chunk;
    if (text.length > ANSWER_CHARS) break;
  }
  return text;
}

/** Gives the status of the answer, or 0 if there was none. No redirect is followed. */
async function post({ secrets, settings }: Definition, message: Message): Promise<number> {
  const url = addressFor(secrets.webhook ?? '');
  const { bodyOf, statusIn } = FORMATS[formatFor(url, settings.webhookFormat)];
  const dispatcher = createOutbound();
  try {
    const { statusCode, body } = await request(url, {
      dispatcher,
      method: 'POST',
      headers: { ...headersFor(url, []), 'content-type': 'application/json' },
      body: JSON.stringify(bodyOf(message)),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return (statusCode === 200 && statusIn?.(await startOf(body))) || statusCode;
  } catch {
    return 0;
  } finally {
    await dispatcher.destroy();
  }
}

async function deliver(agent: Definition, message: Message): Promise<string | null> {
  let status = 0;
  for (const wait of WAITS_MS) {
    await sleep(wait);
    status = await post(agent, message);
    if (status !== 0 && status !== 429 && status < 500) break;
  }
  return isDelivered(status) ? null : failureOf(status);
}

function messageOf(lines: Line[], path: string, publicUrl: string | undefined): Message {
  const link = publicUrl && new URL(path, publicUrl).href;
  function linkTo(probe: string): string | undefined {
    // In a chat, these would format the link or end it early.
    const query = addressOf(probe).replace(/[!'()*~]|__+|[._-]$/g, (marks) =>
      [...marks].map((mark) => `%${mark.charCodeAt(0).toString(16)}`).join(''),
    );
    return link && query.length <= LINK_CHARS ? link + query : undefined;
  }
  return { link, lines: lines.map(({ text, probe }) => ({ text, link: probe && linkTo(probe) })) };
}

/** One try, past the outbox. Gives the status of the answer, or 0 if there was none. */
export const sendTestAlert = (agent: Agent, publicUrl: string | undefined): Promise<number> =>
  post(agent, messageOf(testLines(agent.name), `/agents/${agent.id}`, publicUrl));

export interface Webhooks {
  /** Starts on what waits in the outbox. */
  sendAlerts(): void;
  /** Waits for the deliveries that are under way. */
  settled(): Promise<unknown>;
}

export function createWebhooks({ agents, outbox }: Store, publicUrl: string | undefined): Webhooks {
  const underWay = new Map<number, Promise<void>>();

  /** One at a time, or a recovery could arrive before its failure. */
  async function sendInOrder(agentId: number): Promise<void> {
    for (let alert = outbox.oldest(agentId); alert; alert = outbox.oldest(agentId)) {
      const agent = agents.get(agentId);
      const message = messageOf(alert.lines, `/runs/${alert.run_id}`, publicUrl);
      const failure = agent?.secrets.webhook ? await deliver(agent, message) : null;
      agents.setWebhookError(agentId, failure);
      if (failure) return outbox.removeOlderThan(Date.now() - PATIENCE_MS, agentId);
      outbox.remove(alert.id);
    }
  }

  return {
    sendAlerts() {
      for (const id of outbox.agentsWaiting().filter((id) => !underWay.has(id)))
        underWay.set(
          id,
          sendInOrder(id).finally(() => underWay.delete(id)),
        );
    },
    settled: () => Promise.allSettled(underWay.values()),
  };
}
