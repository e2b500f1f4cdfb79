import { isDeepStrictEqual } from 'node:util';
import { digest } from '../digest.js';
import { compareSeverity } from '../model/kinds.js';
import type { ReportParts } from './build.js';
import { mergeCoverage } from './coverage.js';
import type { Changes, Reason, Report, Result, RunInfo } from './report.js';

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

function shardProblems(reports: readonly Report[]): Reason[] {
  const shards = reports.flatMap(({ shard }) => shard ?? []);
  const fix = 'Give the report of each shard once.';
  const [first] = shards;
  if (!first)
    return new Set(reports.map(({ run }) => run.id)).size < reports.length
      ? [{ cause: 'A report was given twice.', fix: 'Give each once.' }]
      : [];
  if (
    shards.length < reports.length ||
    shards.some(({ count, selection }) => count !== first.count || selection !== first.selection)
  )
    return [{ cause: 'These are not shards of one run: their number, probes, seed or canaries differ.', fix }];
  return Array.from({ length: first.count }, (_, position) => position + 1).flatMap((index) => {
    const times = shards.filter((shard) => shard.index === index).length;
    return times === 1
      ? []
      : [{ cause: `Shard ${index}/${first.count} ${times === 0 ? 'is missing' : `was given ${times} times`}.`, fix }];
  });
}

/** Undoes the dealing of probes to shards. Of a probe that was run twice, a failure is the result that counts. */
function inSelectionOrder(reports: readonly Report[]): Result[] {
  const placed = new Map<string, { result: Result; place: number }>();
  for (const { results, shard, run } of reports)
    for (const [position, result] of results.entries()) {
      const dealt = shard ? position * shard.count + shard.index - 1 : Number.POSITIVE_INFINITY;
      const key = `${shard?.selection ?? run.id} ${result.probe_id}`;
      if (placed.get(key)?.result.status !== 'failed')
        placed.set(key, { result, place: Math.min(dealt, shard?.probes ?? 0) });
    }
  return [...placed.values()].sort((a, b) => a.place - b.place).map(({ result }) => result);
}

/** The strictest gate of any. The id is the same whenever the same reports are merged. */
function mergedRun([first, ...others]: readonly [RunInfo, ...RunInfo[]]): RunInfo {
  if (others.length === 0) return first;
  const runs = [first, ...others];
  const ids = runs.map(({ id }) => id);
  const start = Math.min(...runs.map(({ started_at }) => Date.parse(started_at)));
  return {
    ...first,
    id: digest(ids.sort().join(), 32),
    target: distinct(runs.map(({ target }) => target)).join(', '),
    started_at: new Date(start).toISOString(),
    duration_ms: Math.max(...runs.map(({ started_at, duration_ms }) => Date.parse(started_at) + duration_ms)) - start,
    fail_on:
      runs
        .map(({ fail_on }) => fail_on)
        .filter((bar) => bar !== 'none')
        .sort(compareSeverity)
        .at(-1) ?? first.fail_on,
    tolerate: Math.min(...runs.map(({ tolerate }) => tolerate)),
  };
}

function mergedAccepted(reports: readonly Report[]): Pick<Report, 'accepted'> {
  const parts = reports.flatMap(({ accepted }) => accepted ?? []);
  if (parts.length === 0) return {};
  const applied = distinct(parts.flatMap((part) => part.applied));
  const gone = distinct(parts.flatMap((part) => part.no_longer_occurring));
  return {
    accepted: {
      file: distinct(parts.map(({ file }) => file)).join(', '),
      applied,
      expired: distinct(parts.flatMap(({ expired }) => expired)),
      no_longer_occurring: gone.filter((entry) => !applied.some((other) => isDeepStrictEqual(entry, other))),
    },
  };
}

/** Shards of one run, or whole runs, as the parts of one report. */
export function mergeReports(reports: readonly [Report, ...Report[]]): ReportParts {
  const [first, ...others] = reports;
  const changes = (key: keyof Changes): string[] => distinct(reports.flatMap(({ baseline }) => baseline?.[key] ?? []));
  const usages = reports.flatMap(({ model }) => model ?? []);
  const total = (key: 'calls' | 'input_tokens' | 'output_tokens'): number =>
    usages.reduce((sum, usage) => sum + usage[key], 0);
  const coverages = reports.flatMap(({ coverage }) => coverage ?? []);
  const problems = shardProblems(reports);
  // A search gates at the lowest severity, which must not come to apply to the findings of a run beside it.
  const probing = reports.find(({ attack }) => !attack)?.run;
  const runOf = ({ run, attack, verdict }: Report): RunInfo =>
    attack && probing && verdict !== 'fail' ? { ...run, fail_on: probing.fail_on, tolerate: probing.tolerate } : run;
  return {
    run: mergedRun([runOf(first), ...others.map(runOf)]),
    reasons: distinct([...problems, ...reports.flatMap(({ reasons }) => reasons)]),
    notices: distinct(reports.flatMap(({ notices }) => notices)),
    ...(reports.every(({ watched }) => watched) && {
      watched: distinct(reports.flatMap(({ watched = [] }) => watched)),
    }),
    ...(coverages.length > 0 && { coverage: mergeCoverage(coverages) }),
    ...(reports.every(({ partial, attack }) => partial || attack) &&
      reports.some(({ partial }) => partial) && { partial: true }),
    ...(others.length === 0 && { attack: first.attack, saved: first.saved }),
    ...(reports.some(({ baseline }) => baseline) && {
      baseline: { new: changes('new'), still_failing: changes('still_failing'), fixed: changes('fixed') },
    }),
    ...mergedAccepted(reports),
    ...(usages[0] && {
      model: {
        name: usages[0].name,
        calls: total('calls'),
        input_tokens: total('input_tokens'),
        output_tokens: total('output_tokens'),
      },
    }),
    results: inSelectionOrder(reports),
  };
}
