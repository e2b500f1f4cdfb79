import type { McpSession } from './session.js';

export interface Processes {
  /** A session that nobody else is using. `mayBeUsed` accepts one that has had calls already. */
  take(mayBeUsed: boolean): Promise<McpSession>;
  /** Keeps it for the next taker, or else stops it. */
  giveBack(server: McpSession, isKept: boolean): void;
  close(): Promise<void>;
}

/** The processes of a server on stdio. They are slow to start, so they are used again wherever that is safe. */
export function createProcesses(start: () => McpSession): Processes {
  const running = new Set<McpSession>();
  const idle: McpSession[] = [];
  let stopping: Promise<unknown> = Promise.resolve();
  const stop = (server: McpSession): void => {
    running.delete(server);
    stopping = Promise.all([stopping, server.close()]);
  };
  return {
    async take(mayBeUsed) {
      for (let kept = idle.pop(); kept; kept = idle.pop()) {
        if (kept.isSound() && (mayBeUsed || !kept.hasHadCalls())) return kept;
        stop(kept);
      }
      // The one before may hold a lock or a port.
      await stopping;
      const server = start();
      running.add(server);
      return server;
    },
    giveBack: (server, isKept) => (isKept ? void idle.push(server) : stop(server)),
    async close() {
      for (const server of running) stop(server);
      await stopping;
    },
  };
}
