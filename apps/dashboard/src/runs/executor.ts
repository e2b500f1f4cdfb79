import { type Options, type Report, run } from '@gauntlet/core';
import { guardedLookup } from '../agents/addresses.js';
import { type Definition, optionsOf } from '../agents/definition.js';

export interface RunProgress {
  done: number;
  /** 0 until it is known. */
  total: number;
  /** The run is queued, and no worker is there to take it. */
  lacksWorker?: boolean;
}

export interface Control {
  signal: AbortSignal;
  onProgress(progress: RunProgress): void;
}

/** What to run. */
export interface Order extends Definition {
  /** The id of the one probe to send. Without it, all are sent. */
  only?: string;
}

/** Carries out one run of an agent, here or on workers. */
export type Executor = (order: Order, control: Control) => Promise<Report>;

export function runHere(
  order: Order,
  { signal, onProgress }: Control,
  part: Pick<Options, 'shard' | 'concurrency'> = {},
): Promise<Report> {
  return run({
    ...optionsOf(order),
    ...(order.only !== undefined && { only: [order.only] }),
    ...part,
    lookup: guardedLookup,
    signal,
    onProgress: ({ done, total }) => onProgress({ done, total }),
  });
}
