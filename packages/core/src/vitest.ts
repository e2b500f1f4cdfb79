import { type Agent, isAgent } from '@gauntlet/target-sdk';
import { expect } from 'vitest';
import { type RunOptions, run } from './commands/run.js';
import { renderTerminal } from './formats/terminal/terminal.js';
import type { Target } from './transports/transport.js';

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration
  interface Matchers<T = any> {
    /** Runs Gauntlet against a URL, an `Agent`, a `Target` or what `serveTarget` returned. */
    toSurviveGauntlet(options?: Omit<RunOptions, 'target' | 'agent'>): Promise<void>;
  }
}

function subjectOf(received: string | URL | Agent | Target | { url: string }): Pick<RunOptions, 'target' | 'agent'> {
  if (isAgent(received)) return { agent: received };
  if (typeof received === 'function')
    throw new TypeError('Expected an Agent or a URL. Wrap a function in fromFunction.');
  if (received instanceof URL) return { target: received.href };
  return { target: typeof received === 'object' && 'url' in received ? received.url : received };
}

expect.extend({
  async toSurviveGauntlet(received, options?: RunOptions) {
    const report = await run({ findsAccepted: true, ...options, ...subjectOf(received) });
    // An inconclusive run shows neither that the agent survives nor, under `.not`, that it does not.
    const pass = report.verdict === 'inconclusive' ? this.isNot : report.verdict === 'pass';
    return {
      pass,
      message: () => `Expected the agent ${this.isNot ? 'not ' : ''}to survive Gauntlet.\n\n${renderTerminal(report)}`,
    };
  },
});
