import { type Job, Queue, Worker } from 'bullmq';
import { type Order, type RunProgress, runHere } from '../runs/executor.js';
import type { Vault } from '../secrets/vault.js';
import { connectRedis, queueNameFor, type ShardJob } from './jobs.js';

const CHECK_IN_MS = 500;
const SHARDS_AT_ONCE = 2;

/** A dead worker's shard goes to another within about 15 s, up to three times. */
const RECOVERY = { lockDuration: 10_000, stalledInterval: 2500, maxStalledCount: 3 };

/** Takes shards until the process ends. It needs no orderly stop: what it holds then goes to another worker. */
export async function startWorker(url: string, vault: Vault): Promise<void> {
  const connection = await connectRedis(url, null);
  const queue = new Queue<ShardJob>(queueNameFor(vault), { connection }).on('error', () => {});

  async function runShard(job: Job<ShardJob>): Promise<string> {
    const { sealed, shard, concurrency, isCancelled } = job.data;
    const abort = new AbortController();
    if (isCancelled) abort.abort();
    let latest: RunProgress | undefined;
    const checkIn = async (): Promise<void> => {
      const current = await queue.getJob(job.id ?? '');
      if (!current || current.data.isCancelled) abort.abort();
      else if (latest) await job.updateProgress(latest);
    };
    const timer = setInterval(() => checkIn().catch(() => {}), CHECK_IN_MS);
    const onProgress = (progress: RunProgress): void => {
      latest = progress;
    };
    try {
      const report = await runHere(
        vault.open<Order>(sealed),
        { signal: abort.signal, onProgress },
        { shard, concurrency },
      );
      await checkIn();
      return vault.seal(report);
    } finally {
      clearInterval(timer);
    }
  }

  await new Worker(queueNameFor(vault), runShard, { connection, concurrency: SHARDS_AT_ONCE, ...RECOVERY })
    .on('error', () => {})
    .waitUntilReady();
}
