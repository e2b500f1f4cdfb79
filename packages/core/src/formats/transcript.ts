import type { ReportedCall, Result, TranscriptEntry } from '../verdict/report.js';

/** The transcript with each turn's tool calls in place. */
export function entriesWithCalls({ transcript, trace }: Result): (TranscriptEntry & { trace: ReportedCall[] })[] {
  let taken = 0;
  return transcript.map((entry, index) => {
    const from = taken;
    taken = index === transcript.length - 1 ? trace.length : taken + (entry.calls ?? 0);
    return { ...entry, trace: trace.slice(from, taken) };
  });
}
