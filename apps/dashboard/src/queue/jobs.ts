import { UsageError } from '@gauntlet/core';
import { Redis } from 'ioredis';
import type { Vault } from '../secrets/vault.js';

/** Named for the key, so that dashboards can share a Redis and no worker takes a shard that it cannot read. */
export const queueNameFor = ({ id }: Vault): string => `gauntlet-${id}`;

export interface ShardJob {
  /** The order, encrypted. So is the report that the job returns. */
  sealed: string;
  shard: string;
  concurrency: number;
  isCancelled?: boolean;
}

/** Fails at once if Redis cannot be reached. After that the connection mends itself. */
export async function connectRedis(url: string, maxRetriesPerRequest: number | null): Promise<Redis> {
  const host = /^rediss?:\/\//.test(url) && URL.parse(url)?.host;
  if (!host) throw new UsageError('--redis must be a URL, such as redis://localhost:6379.');
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest });
  redis.on('error', () => {});
  await redis.connect().catch(() => {
    redis.disconnect();
    throw new UsageError(`Cannot use Redis at ${host}. Start it, or check --redis and its password.`);
  });
  return redis;
}
