import { createHash } from 'node:crypto';
import { type Report, reportSchema } from '@gauntlet/core';
import { buildReport, mergeReports } from '@gauntlet/core/hosting';
import { oneLine } from '@gauntlet/core/internal';
import { z } from 'zod';
import { MAX_NAME_CHARS } from '../agents/form.js';
import { raiseAlert } from '../alerts/alerts.js';
import type { Store } from '../store/store.js';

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

const storable = (text: string): string => oneLine(text).slice(0, MAX_NAME_CHARS).toWellFormed();

/** A pass needs both the report's word and its results. One shard alone is none. */
function reportOf({ verdict, schema_version: _, run, ...parts }: Upload, id: string): Report {
  // --fail-on none keeps a build green. It must not make a leaking agent look sound here.
  if (run?.fail_on === 'none') run = { ...run, fail_on: 'HIGH' };
  const whole = buildReport({ ...parts, run: run ?? { ...UNNAMED_RUN, id, started_at: new Date().toISOString() } });
  // Only the reasons are taken: a second merge would keep one of the results that merged runs have for a probe.
  const merged = { ...parts, run: whole.run, reasons: mergeReports([whole]).reasons };
  const report = buildReport(merged);
  if (report.verdict !== 'pass' || verdict === 'pass') return report;
  const cause = `The report's verdict is "${verdict}", but its results do not show why.`;
  return buildReport({ ...merged, reasons: [{ cause, fix: 'Upload the report as Gauntlet wrote it.' }] });
}

/** Stored digests are of Replay lines without `--no`, which parsing adds. */
const digestOf = (upload: Upload): string =>
  createHash('sha256').update(JSON.stringify(upload).replaceAll('"replay":"npx --no ', '"replay":"npx ')).digest('hex');

/**
 * The run goes to the agent with that name or, with none given, with the report's target. A new one is made if need be.
 * `asSent` is the report before credentials were taken out of it, by which the first release knew it.
 */
export function storeUpload(
  store: Store,
  uploaded: Upload,
  agentName: string | undefined,
  asSent = uploaded,
): { id: number; isNew: boolean } {
  const { agents, runs, transaction } = store;
  const bareDigest = digestOf(asSent);
  const report = reportOf(uploaded, bareDigest);
  const label = storable(report.run.target);
  const given = storable(agentName ?? '').trim();
  const name = given || label || 'Unnamed';
  return transaction(() => {
    const agent = (given ? undefined : agents.withLabel(label)) ?? agents.named(name);
    const agentId = agent?.id ?? agents.add({ name, label, settings: {}, secrets: {}, next_run_at: null });
    // An upload adds a notice to the report, which does not make it another run.
    const digest = `${agentId}:${digestOf({ ...uploaded, notices: [] })}`;
    const known = runs.withDigest(agentId, digest) ?? runs.withDigest(agentId, bareDigest);
    if (known) return { id: known.id, isNew: false };
    // From a clock that is ahead, it would stand as the latest verdict over every run to come.
    const id = runs.begin(agentId, 'upload', Math.min(Date.parse(report.run.started_at), Date.now()), digest);
    runs.finish(id, report.verdict, report);
    raiseAlert(store, id);
    return { id, isNew: true };
  });
}
