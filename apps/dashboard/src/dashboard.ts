import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { UsageError } from '@gauntlet/core';
import { messageOf } from '@gauntlet/core/hosting';
import { getRequestListener } from '@hono/node-server';
import { checkProxy } from './agents/outbound.js';
import { createWebhooks } from './alerts/webhook.js';
import { runHere } from './runs/executor.js';
import { createRunner } from './runs/runner.js';
import { startDueRuns } from './runs/scheduler.js';
import { settleKeyChange } from './secrets/change-key.js';
import { findSecret, makeSecret, missingKey } from './secrets/keys.js';
import { createVault } from './secrets/vault.js';
import { hasSealedSecrets } from './store/agents.js';
import { openDatabase } from './store/database.js';
import { storeIn } from './store/store.js';
import { openSessions } from './web/access/sessions.js';
import { createApp } from './web/app.js';

const TICK_MS = 500;
const RESEND_MS = 5 * 60_000;
const HOUR_MS = 3_600_000;

export interface DashboardOptions {
  port: number;
  host: string;
  data: string;
  publicUrl?: string;
  keepDays?: number;
  redis?: string;
  shards: number;
}

export interface Dashboard {
  url: string;
  /** Set only when this start made it. */
  newToken?: string;
  close(): Promise<void>;
}

type Cleanup = () => unknown;

async function start(
  { port, host, data, publicUrl, keepDays, redis, shards }: DashboardOptions,
  later: (cleanup: Cleanup) => void,
): Promise<Omit<Dashboard, 'close'>> {
  await checkProxy();
  // The folder is often inside a checkout, and holds the token and the key.
  if (mkdirSync(data, { recursive: true, mode: 0o700 })) writeFileSync(join(data, '.gitignore'), '*\n');
  const given = findSecret('token', data);
  const uploadToken = process.env.GAUNTLET_DASHBOARD_UPLOAD_TOKEN?.trim();
  if (uploadToken && uploadToken === given)
    throw new UsageError('GAUNTLET_DASHBOARD_UPLOAD_TOKEN is the same as the full token. Give it another value.');
  const database = openDatabase(data);
  later(database.close);
  settleKeyChange(database, data);
  const key = findSecret('key', data);
  if (!key && hasSealedSecrets(database)) throw missingKey();
  const vault = createVault(key ?? makeSecret('key', data));
  const store = storeIn(database, vault);

  const queue = redis ? await (await import('./queue/queue.js')).openQueue(redis, shards, vault) : undefined;
  later(() => queue?.close());
  const { sendAlerts, settled } = createWebhooks(store, publicUrl);
  later(settled);
  const runner = createRunner(store, queue?.execute ?? runHere, sendAlerts);
  later(runner.close);

  const server = createServer();
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new UsageError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`);
  });
  later(() => server.close().closeAllConnections());
  const token = given ?? makeSecret('token', data);
  const sessions = openSessions(store.signIns, token, vault);
  const app = createApp({ ...store, runner, sendAlerts }, { token, uploadToken, publicUrl, sessions });
  // This replaces the global Request, without which the size limit cannot read a chunked body.
  server.on('request', getRequestListener(app.fetch));

  const prune = (): void => void (keepDays && store.runs.removeOlderThan(Date.now() - keepDays * 24 * HOUR_MS));
  prune();
  sendAlerts();
  const timers = [
    setInterval(() => startDueRuns(store.agents, runner, Date.now()), TICK_MS),
    setInterval(sendAlerts, RESEND_MS),
    setInterval(prune, HOUR_MS),
  ];
  later(() => timers.map(clearInterval));
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    newToken: given ? undefined : token,
  };
}

export async function startDashboard(options: DashboardOptions): Promise<Dashboard> {
  const cleanups: Cleanup[] = [];
  async function close(): Promise<void> {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  }
  try {
    return { ...(await start(options, (cleanup) => cleanups.push(cleanup))), close };
  } catch (error) {
    await close();
    throw error;
  }
}
