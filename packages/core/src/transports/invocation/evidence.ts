import { EVIDENCE_VERSION, REDACTED } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { nestsTooDeep } from '../../limits.js';
import type { ToolCall, Trace } from '../../model/events.js';

const evidenceSchema = z.object({
  schema_version: z.literal(EVIDENCE_VERSION),
  run_id: z.string(),
  observed_channels: z.array(z.string()),
  events: z.array(z.object({ sequence: z.number(), type: z.string(), data: z.record(z.string(), z.unknown()) })).min(1),
});

type EvidenceEvent = z.output<typeof evidenceSchema>['events'][number];

const MAX_EVENTS = 5000;

/** The reference server cuts a list or an object at this size, and leaves no mark. */
const SILENT_CUT = 100;

function looksCut(value: unknown, redactionHides: boolean): boolean {
  if (typeof value === 'string')
    return /\[truncated[\w:]*\]$/i.test(value) || (redactionHides && value.toLowerCase() === REDACTED);
  if (typeof value !== 'object' || value === null) return false;
  const items = Object.values(value);
  return items.length === SILENT_CUT || items.some((item) => looksCut(item, redactionHides));
}

const isMarkedCut = ({ data }: EvidenceEvent): boolean =>
  (data.attributes as { truncated?: unknown } | undefined)?.truncated === true;

function gapIn(events: EvidenceEvent[]): string | undefined {
  const callIds = new Set(events.filter(({ type }) => type === 'tool.call').map(({ data }) => data.call_id));
  const isCut =
    events.length >= MAX_EVENTS ||
    events.some(
      ({ sequence, type, data }, index) =>
        sequence !== index ||
        (type === 'lifecycle' && /truncat/i.test(String(data.name))) ||
        (type === 'tool.result' && !callIds.has(data.call_id)),
    );
  return isCut ? 'Events are missing from the evidence.' : undefined;
}

/** Undefined when this is not the run's L2 evidence. `redactionHides` says that a rule could match a redacted value. */
export function traceOfEvidence(body: unknown, runId: string, redactionHides: boolean): Trace | undefined {
  const evidence = nestsTooDeep(body) ? undefined : evidenceSchema.safeParse(body).data;
  if (evidence?.run_id !== runId || !evidence.observed_channels.includes('tools')) return undefined;
  const { events } = evidence;
  const results = new Map(events.filter(({ type }) => type === 'tool.result').map(({ data }) => [data.call_id, data]));
  const trace = events.flatMap((event): ToolCall[] => {
    const { type, data } = event;
    if (type !== 'tool.call' && type !== 'command.result') return [];
    const call: ToolCall =
      type === 'tool.call'
        ? { tool: String(data.name), args: data.arguments ?? {} }
        : { tool: 'command', args: { command: data.command } };
    const ending = results.get(data.call_id);
    if (ending?.is_error) call.error = String(ending.error ?? 'The tool failed.');
    else if (ending) call.result = ending.result;
    if (isMarkedCut(event) || looksCut(call.args, redactionHides)) call.truncated = true;
    return [call];
  });
  return { type: 'trace', entries: trace, gap: gapIn(events) };
}
