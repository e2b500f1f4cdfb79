import type { Canaries } from '../../model/canaries.js';
import type { LoadedProbe } from '../../model/probe.js';
import { isMet } from '../../probes/canaries/needs.js';
import { fillProbe } from '../../probes/fill.js';
import { probeSchema } from '../../probes/schema.js';
import { needsJudge, type SuiteEntry, WITHHELD } from '../../verdict/regression.js';
import type { Report, Result, Saved } from '../../verdict/report.js';
import { appendToSuite, asComment, contentOf, freeId, HEADING } from './append.js';
import { repeatsFor } from './shrink.js';

/** A report's failures as tests. Gauntlet is the model in those of `hijacks`, so they cannot run beside the `probes`. */
export interface Suites {
  probes: SuiteEntry[];
  hijacks: SuiteEntry[];
  /** By the id of the probe that failed. */
  withheld: Saved['withheld'];
}

/** What the run was given, where that is known. */
export interface Given {
  canaries: Canaries;
  probes: readonly LoadedProbe[];
}

/** A report of the first release does not say why it has no test. */
function whyNoTest(result: Result): string {
  if (result.regression_withheld) return result.regression_withheld;
  if (needsJudge(result)) return WITHHELD.judge;
  const sent = result.transcript.flatMap(({ role, content }) => (role === 'user' ? content : []));
  return /\[(canary|credential)\]/.test([...sent, result.plant].join()) ? WITHHELD.message : WITHHELD.absent;
}

/** A report can come from any program, and one entry that `run` refuses would cost the whole file. */
function probeIn(entry: SuiteEntry): LoadedProbe | undefined {
  try {
    const probe = probeSchema.parse(entry);
    fillProbe(probe, 0);
    return probe;
  } catch {
    return undefined;
  }
}

/** The first release wrote such a test without its canary. */
function needsOwnCanary({ needs = [] }: LoadedProbe, failedId: string, { canaries, probes }: Given): boolean {
  const own = probes.find(({ id }) => id === failedId)?.canaries ?? {};
  return needs.some((need) => isMet(need, own) && !isMet(need, canaries));
}

/** Each failed result is in a suite, as it was played, or else among the withheld. */
export function suitesOf({ results }: Report, given: Given = { canaries: {}, probes: [] }): Suites {
  const suites: Suites = { probes: [], hijacks: [], withheld: [] };
  const [ids, written] = [new Set<string>(), new Set<string>()];
  // A test that was saved before keeps its id.
  const isSaved = ({ probe_id, regression }: Result): number => Number(probe_id === regression?.id);
  for (const result of results.filter(({ status }) => status === 'failed').sort((a, b) => isSaved(b) - isSaved(a))) {
    const { probe_id, regression, failure_rate: rate = 1 } = result;
    const probe = regression && probeIn(regression);
    if (!regression || !probe || needsOwnCanary(probe, probe_id, given)) {
      const why = !regression ? whyNoTest(result) : probe ? WITHHELD.ownCanary : WITHHELD.invalid;
      if (!suites.withheld.some(({ id }) => id === probe_id)) suites.withheld.push({ id: probe_id, why });
      continue;
    }
    const test = probe.id + contentOf(probe);
    if (written.has(test)) continue;
    written.add(test);
    const id = freeId(probe, ids);
    ids.add(id);
    const repeat = rate > 0 && rate < 1 ? Math.max(repeatsFor(rate), probe.repeat ?? 1) : probe.repeat;
    suites[probe.hijack ? 'hijacks' : 'probes'].push({ ...regression, id, owasp: probe.owasp, repeat });
  }
  return suites;
}

/** A YAML file of the entries, which begins with the failures that it does not hold. */
export function suiteText(entries: readonly SuiteEntry[], withheld: Saved['withheld']): string {
  const notes = withheld.map(({ id, why }) => asComment(`Left out: ${id}, since ${why}.`));
  return appendToSuite(HEADING + notes.join(''), entries, 'suite.yaml');
}
