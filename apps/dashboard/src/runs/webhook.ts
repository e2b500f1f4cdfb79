import { setTimeout as sleep } from 'node:timers/promises';
import { headersFor } from '@gauntlet/core/hosting';
import { request } from 'undici';
import { createOutbound } from '../agents/outbound.js';
import type { Store } from '../store/store.js';

const WAITS_MS = [0, 1000, 5000];
const TIMEOUT_MS = 10_000;

/** Long enough for a weekend. */
const PATIENCE_MS = 3 * 24 * 3_600_000;

/** Says what went wrong without the URL, which is the webhook's secret. No redirect is followed. */
async function deliver(url: string, text: string): Promise<string | null> {
  const dispatcher = createOutbound();
  let failure: string | null = null;
  for (const wait of WAITS_MS) {
    await sleep(wait);
    const options = {
      dispatcher,
      method: 'POST',
      headers: { ...headersFor(new URL(url), []), 'content-type': 'application/json' },
      body: JSON.stringify({ text }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const status = await request(url, options).then(
      ({ statusCode }) => statusCode,
      () => 0,
    );
    failure = status === 0 ? 'It could not be reached.' : status < 300 ? null : `It answered HTTP ${status}.`;
    if (status !== 0 && status !== 429 && status < 500) break;
  }
  await dispatcher.destroy();
  return failure;
}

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
      const url = agents.get(agentId)?.secrets.webhook;
      const link = publicUrl ? `\n${new URL(`/runs/${alert.run_id}`, publicUrl)}` : '';
      const failure = url ? await deliver(url, `Gauntlet: ${alert.text}${link}`) : null;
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
