import { createHash } from 'node:crypto';
import { type Report, reportSchema } from '@gauntlet/core';
import { buildReport, mergeReports } from '@gauntlet/core/hosting';
import { oneLine } from '@gauntlet/core/internal';
import { z } from 'zod';
import { MAX_NAME_CHARS } from '../agents/form.js';
import type { Store } from '../store/store.js';
import { raiseAlert } from './alerts.js';

const { shape } = reportSchema;

/** A report needs no more than its version, verdict and results. What sums them up is worked out again. */
export const uploadSchema = reportSchema.omit({ summary: true, worst_failures: true }).extend({
  reasons: shape.reasons.default([]),
  notices: shape.notices.default([]),
  run: shape.run.optional(),
  results: z.array(
    shape.results.element.refine(({ status, findings }) => (status === 'failed') === findings.length > 0, {
      path: ['status'],
      error: 'It must be "failed" if there are findings, and only then.',
    }),
  ),
});

type Upload = z.output<typeof uploadSchema>;

const UNNAMED_RUN = { target: '', duration_ms: 0, seed: 0, fail_on: 'HIGH', tolerate: 0, top: 3 } as const;

const PARTIAL = ' (partial runs)';

const storable = (text: string): string => oneLine(text).slice(0, MAX_NAME_CHARS).toWellFormed();

/** A pass needs both the report's word and its results. One shard alone is none. */
function reportOf({ verdict, schema_version: _, run, ...parts }: Upload, id: string): Report {
  const whole = buildReport({ ...parts, run: run ?? { ...UNNAMED_RUN, id, started_at: new Date().toISOString() } });
  // Only the reasons are taken: a second merge would keep one of the results that merged runs have for a probe.
  const merged = { ...mergeReports([whole]), results: whole.results };
  const report = buildReport(merged);
  if (report.verdict !== 'pass' || verdict === 'pass') return report;
  const cause = `The report's verdict is "${verdict}", but its results do not show why.`;
  return buildReport({ ...merged, reasons: [{ cause, fix: 'Upload the report as Gauntlet wrote it.' }] });
}

/** The run goes to the agent with that name or, with none given, with the report's target. A new one is made if need be. */
export function storeUpload(
  store: Store,
  uploaded: Upload,
  agentName: string | undefined,
): { id: number; isNew: boolean } {
  const { agents, runs, transaction } = store;
  const digest = createHash('sha256').update(JSON.stringify(uploaded)).digest('hex');
  const known = runs.withDigest(digest);
  if (known) return { id: known.id, isNew: false };

  const report = reportOf(uploaded, digest);
  // A partial run says nothing of the whole agent, so it has a history of its own.
  const filed = (text: string): string =>
    report.partial
      ? storable(text)
          .slice(0, MAX_NAME_CHARS - PARTIAL.length)
          .toWellFormed() + PARTIAL
      : storable(text);
  const label = filed(report.run.target);
  const name = filed(storable(agentName ?? '') || report.run.target || 'Unnamed') || 'Unnamed';
  return transaction(() => {
    const agent = (agentName ? undefined : agents.withLabel(label)) ?? agents.named(name);
    const agentId = agent?.id ?? agents.add({ name, label, settings: {}, secrets: {}, next_run_at: null });
    // From a clock that is ahead, it would stand as the latest verdict over every run to come.
    const id = runs.begin(agentId, 'upload', Math.min(Date.parse(report.run.started_at), Date.now()), digest);
    runs.finish(id, report.verdict, report);
    raiseAlert(store, id);
    return { id, isNew: true };
  });
}
