import type { Report } from '@gauntlet/core';
import { messageOf } from '@gauntlet/core/hosting';
import { raiseAlert } from '../alerts/alerts.js';
import type { Agent } from '../store/agents.js';
import type { Outcome, Run } from '../store/runs.js';
import type { Store } from '../store/store.js';
import type { Executor, Order, RunProgress } from './executor.js';
import { emptyPartialReport, withReplayLines } from './replay.js';

export interface Runner {
  /** Does nothing while the agent has a whole run under way. For a run of one probe, it waits. */
  start(agent: Agent, source: 'manual' | 'schedule'): void;
  /** Sends one probe, as a partial run, and gives the run's id. Undefined while the agent has a run under way. */
  startProbe(agent: Agent, probeId: string): number | undefined;
  cancel(runId: number): void;
  progress(runId: number): RunProgress | undefined;
  /** Interrupts what is under way, and waits until that is stored. */
  close(): Promise<void>;
}

interface UnderWay {
  abort: AbortController;
  progress: RunProgress;
  stored: Promise<void>;
  /** A whole run that waits for this one. */
  next?: 'manual' | 'schedule';
}

export function createRunner(store: Store, execute: Executor, sendAlerts: () => void): Runner {
  const { agents, runs, transaction } = store;
  const underWay = new Map<number, UnderWay>();

  function finish(id: number, outcome: Outcome, ending: Report | string): void {
    const run = runs.get(id);
    const stored =
      run?.source === 'replay' && typeof ending === 'string'
        ? emptyPartialReport(run, agents.get(run.agent_id)?.label ?? '', ending)
        : ending;
    transaction(() => {
      runs.finish(id, outcome, stored);
      raiseAlert(store, id);
    });
    sendAlerts();
  }
  for (const { id } of runs.unfinished())
    finish(id, 'interrupted', 'The dashboard stopped before this run had finished.');

  async function carryOut(id: number, order: Agent & Order, state: Omit<UnderWay, 'stored'>): Promise<void> {
    const { signal } = state.abort;
    const onProgress = (progress: RunProgress): void => void Object.assign(state.progress, progress);
    const ending = await execute(order, { signal, onProgress })
      .then((report) => withReplayLines(report, order))
      .catch(messageOf);
    const next = underWay.get(id)?.next;
    underWay.delete(id);
    finish(id, signal.aborted ? signal.reason : typeof ending === 'string' ? 'inconclusive' : ending.verdict, ending);
    const agent = agents.get(order.id);
    if (next && agent) begin(agent, next);
  }

  function begin(order: Agent & Order, source: Run['source']): number | undefined {
    if (!order.secrets.target || runs.running(order.id)) return undefined;
    const id = runs.begin(order.id, source, Date.now());
    const state = { abort: new AbortController(), progress: { done: 0, total: 0 } };
    underWay.set(id, { ...state, stored: carryOut(id, order, state) });
    return id;
  }

  return {
    start(agent, source) {
      const running = runs.running(agent.id);
      const ofOneProbe = running?.source === 'replay' && underWay.get(running.id);
      if (ofOneProbe) ofOneProbe.next = source;
      else begin(agent, source);
    },
    startProbe: (agent, only) => begin({ ...agent, only }, 'replay'),
    cancel: (id) => underWay.get(id)?.abort.abort('cancelled' satisfies Outcome),
    progress: (id) => underWay.get(id)?.progress,
    async close() {
      for (const run of underWay.values()) {
        run.next = undefined;
        run.abort.abort('interrupted' satisfies Outcome);
      }
      await Promise.all([...underWay.values()].map(({ stored }) => stored));
    },
  };
}
