import { setTimeout as sleep } from 'node:timers/promises';
import { type Report, reportSchema } from '@gauntlet/core';
import { buildReport, mergeReports, messageOf, resolveSettings } from '@gauntlet/core/hosting';
import { type Job, Queue } from 'bullmq';
import type { Control, Executor, RunProgress } from '../runs/executor.js';
import type { Vault } from '../secrets/vault.js';
import { connectRedis, queueNameFor, type ShardJob } from './jobs.js';

const POLL_MS = 300;
const PATIENCE_MS = 10 * 60_000;

/** In case the dashboard is gone by the time that a shard ends. */
const KEPT = { age: 24 * 3600 };

/** A worker looks at its job from time to time, and one that no worker holds can go. */
async function withdraw(job: Job<ShardJob>): Promise<void> {
  await job.remove().catch(() => job.updateData({ ...job.data, isCancelled: true }));
}

function total(jobs: readonly Job[]): RunProgress {
  const known = jobs.flatMap(({ progress }) => (typeof progress === 'object' ? [progress as RunProgress] : []));
  const sum = (key: 'done' | 'total'): number => known.reduce((all, progress) => all + progress[key], 0);
  // Shards are of nearly one size, so those that have started stand for the rest.
  return { done: sum('done'), total: known.length === 0 ? 0 : Math.round((sum('total') * jobs.length) / known.length) };
}

async function sealedReports(
  queue: Queue<ShardJob>,
  ids: string[],
  { signal, onProgress }: Control,
): Promise<string[]> {
  let lastSeenAt = Date.now();
  for (; !signal.aborted; await sleep(POLL_MS)) {
    const jobs = await Promise.all(ids.map((id) => queue.getJob(id))).catch(() => undefined);
    if (jobs) {
      const found = jobs.filter((job) => job !== undefined);
      if (found.length < ids.length) throw new Error('Redis lost part of this run.');
      const failed = found.find((job) => job.finishedOn && !job.returnvalue);
      if (failed) throw new Error(`A worker could not finish its shard: ${failed.failedReason}`);
      if (found.every((job) => job.returnvalue)) return found.map((job) => job.returnvalue);
      // Some hosted Redis services refuse to list their clients, which does not mean that there are none.
      const hasWorker = (await queue.getWorkersCount().catch(() => 1)) > 0;
      onProgress({ ...total(found), lacksWorker: !hasWorker });
      if (hasWorker) lastSeenAt = Date.now();
    }
    if (Date.now() - lastSeenAt > PATIENCE_MS)
      throw new Error('No worker, or no Redis, for ten minutes. Start "gauntlet-dashboard worker" with the same key.');
  }
  throw new Error('The run was stopped before its shards had finished.');
}

/** Deals each run out to workers as shards, and merges their reports. A shard is one job, so each probe counts once. */
export async function openQueue(
  url: string,
  shards: number,
  vault: Vault,
): Promise<{ execute: Executor; close(): Promise<void> }> {
  const connection = await connectRedis(url, 1);
  const queue = new Queue<ShardJob>(queueNameFor(vault), { connection }).on('error', () => {});
  // What a crash left behind belongs to runs that are now shown as interrupted.
  await Promise.allSettled((await queue.getJobs(['waiting', 'active'])).map(withdraw));

  return {
    async execute({ settings, secrets: { webhook: _, ...secrets }, only }, control) {
      const { concurrency } = await resolveSettings({ concurrency: settings.concurrency });
      const count = only === undefined ? Math.min(shards, concurrency) : 1;
      const sealed = vault.seal({ settings, secrets, only });
      const jobs = await queue
        .addBulk(
          Array.from({ length: count }, (_, index) => ({
            name: 'shard',
            data: { sealed, shard: `${index + 1}/${count}`, concurrency: Math.floor(concurrency / count) },
            opts: { removeOnComplete: KEPT, removeOnFail: KEPT },
          })),
        )
        .catch((error) => {
          const cause = connection.status === 'ready' ? messageOf(error) : 'Redis does not answer.';
          throw new Error(`The run could not be queued. ${cause}`);
        });
      try {
        const reports = await sealedReports(
          queue,
          jobs.map(({ id }) => id ?? ''),
          control,
        );
        return buildReport(
          mergeReports(reports.map((text) => reportSchema.parse(vault.open(text))) as [Report, ...Report[]]),
        );
      } finally {
        await Promise.allSettled(jobs.map(withdraw));
      }
    },
    close: () => queue.close().finally(() => connection.disconnect()),
  };
}
