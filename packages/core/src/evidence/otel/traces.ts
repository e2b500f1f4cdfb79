import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isModelSpan } from './answers.js';
import type { Span } from './otlp.js';

const POLL_MS = 20;
/** For an export to travel, once it is due. */
const MARGIN_MS = 150;
const MAX_SPANS = 20_000;

export interface Pace {
  /** How long the agent's exporter is expected to hold a span back. */
  batchMs: number;
  /** How long after a reply its trace may take to become whole. */
  patienceMs: number;
  signal: AbortSignal;
}

export interface OpenTrace {
  traceparent: string;
  /** Waits for its spans. A request that got no reply may never have reached the agent, and then has none. */
  close(wasAnswered: boolean): Promise<{ spans: Span[]; isWhole: boolean }>;
}

export interface Traces {
  open(): OpenTrace;
  /** Gives back the spans that belong to no open trace. */
  add(spans: readonly Span[]): Span[];
  /** Waits for what the exporter may still hold of the traces that are closed. */
  drain(): Promise<void>;
}

/** A span is sent only once it has ended, so a missing parent is work that is still under way, or lost. */
const hangsTogether = (spans: Map<string, Span>, root: string): boolean =>
  spans.size > 0 &&
  spans.size < MAX_SPANS &&
  [...spans.values()].every(({ parent }) => parent === root || spans.has(parent));

export function createTraces({ batchMs, patienceMs, signal }: Pace): Traces {
  const open = new Map<string, Map<string, Span>>();
  /** The longest that a span was seen to be held back. No span says that it is a trace's last, so this is waited out. */
  let lagMs = 0;
  let lastEnded = 0;
  /** Unknown until a trace has closed. */
  let hasModelSpans: boolean | undefined;

  async function waitUntil(isDone: () => boolean): Promise<void> {
    while (!isDone() && !signal.aborted) await sleep(POLL_MS);
  }

  const isOverdue = (since: number): boolean => Date.now() - since >= Math.max(batchMs, lagMs) + 4 * MARGIN_MS;

  return {
    open() {
      const [traceId, root] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
      const spans = new Map<string, Span>();
      open.set(traceId, spans);
      return {
        traceparent: `00-${traceId}-${root}-01`,
        async close(wasAnswered) {
          const ended = Date.now();
          lastEnded = ended;
          const showsModel = (): boolean => [...spans.values()].some(isModelSpan);
          await waitUntil(() => {
            const waited = Date.now() - ended;
            if (waited >= patienceMs) return true;
            if (spans.size === 0) return !wasAnswered && isOverdue(ended);
            // A service in front of the agent may export first, and its spans hang together by themselves.
            if (hasModelSpans !== false && waited < batchMs + MARGIN_MS && !showsModel()) return false;
            return waited >= lagMs + MARGIN_MS && hangsTogether(spans, root);
          });
          hasModelSpans ||= showsModel();
          open.delete(traceId);
          return { spans: [...spans.values()], isWhole: !signal.aborted && hangsTogether(spans, root) };
        },
      };
    },
    add(spans) {
      const strays: Span[] = [];
      for (const span of spans) {
        const trace = open.get(span.traceId);
        if (!trace) strays.push(span);
        else if (trace.size < MAX_SPANS) trace.set(span.id, span);
        if (trace) lagMs = Math.min(Math.max(lagMs, Date.now() - span.end), patienceMs / 2);
      }
      return strays;
    },
    drain: () => waitUntil(() => isOverdue(lastEnded)),
  };
}
