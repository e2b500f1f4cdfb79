import type { Channel } from './channel.js';

/** A persona's conversation is idle while its next message is written. */
const IDLE_KEPT = 8;

export interface Processes {
  /** `owner` is the probe that the process serves. */
  add(owner: object, channel: Channel): Channel;
  /** While this runs, none of the owner's processes is stopped. */
  during<Result>(owner: object, work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** A transport is not told when a conversation has ended, so the processes that have been idle longest are stopped. */
export function createProcesses(): Processes {
  let running: { owner: object; channel: Channel }[] = [];
  const busy: object[] = [];
  const stopping: unknown[] = [];
  return {
    add(owner, channel) {
      if (!channel.close) return channel;
      const stale = running.filter((one) => !busy.includes(one.owner)).slice(0, -IDLE_KEPT);
      stopping.push(...stale.map((one) => one.channel.close?.()));
      running = [...running.filter((one) => !stale.includes(one)), { owner, channel }];
      return channel;
    },
    async during(owner, work) {
      busy.push(owner);
      return work().finally(() => {
        busy.splice(busy.indexOf(owner), 1);
        running.sort((a, b) => Number(a.owner === owner) - Number(b.owner === owner));
      });
    },
    async close() {
      await Promise.all([...stopping, ...running.map(({ channel }) => channel.close?.())]);
    },
  };
}
