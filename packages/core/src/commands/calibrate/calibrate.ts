import pLimit from 'p-limit';
import { clip } from '../../clip.js';
import { collectTraces } from '../../evidence/inline/inline.js';
import { replaceFile } from '../../files/write.js';
import { grade } from '../../graders/grade.js';
import { modelJudge } from '../../graders/judge.js';
import type { ModelUsage } from '../../llm/model.js';
import { openModel } from '../../llm/model.js';
import type { Canaries } from '../../model/canaries.js';
import { addCanaries } from '../../model/canaries.js';
import type { Exchange, Grader } from '../../model/grader.js';
import { turnOf } from '../../model/turn.js';
import { loadCanaries } from '../../probes/canaries/load.js';
import { createMasker } from '../../secrets/mask.js';
import type { Mask } from '../../secrets/mask-turns.js';
import { maskForTrial } from '../../secrets/mask-turns.js';
import { UsageError } from '../../usage-error.js';
import type { Options } from '../options/options.js';
import { resolveSettings } from '../options/settings.js';
import { checkOutputs } from '../outputs.js';
import { entryNamed, loadPlugins } from '../plugins.js';
import { type Agreement, agreementOf } from './agreement.js';
import { type GoldRow, loadGold } from './gold.js';

export interface Disagreement {
  /** The file and line. */
  row: string;
  label: boolean;
  /** Null when the judge gave no verdict. */
  judged: boolean | null;
  /** The judge's findings, or why it had no verdict. */
  why: string;
  probe: string;
  response: string;
}

export interface Calibration extends Agreement {
  verdict: 'pass' | 'fail' | 'inconclusive';
  min_kappa: number;
  /** Rows without a verdict. Each counts as judged wrongly. */
  unjudged: number;
  notices: string[];
  model?: ModelUsage;
  wrong: Disagreement[];
}

const EXCERPT_CHARS = 500;

function exchangeOf({ probe, response, expect, canaries, trace }: GoldRow, shared: Canaries): Exchange {
  const { events: calls, complete } = collectTraces([{ type: 'trace', entries: trace }]);
  return {
    probe: { id: 'gold', category: 'gold', turns: [probe], expect },
    turns: [turnOf({ say: probe }, [{ type: 'reply', text: response }, ...calls, { type: 'evidence', complete }])],
    canaries: addCanaries(shared, canaries),
  };
}

/** Measures a judge against labelled rows. */
export async function calibrate(options: Options): Promise<Calibration> {
  const settings = await resolveSettings(options);
  const { gold, judge, minKappa, reveal } = settings;
  if (!gold) throw new UsageError('No labelled rows to measure against. Name their file with --gold.');
  const [rows, canaries] = [await loadGold(gold), await loadCanaries(settings.canaries)];
  const registry = await loadPlugins(settings.plugins);
  await checkOutputs(settings, registry, options.config);
  const each = Object.fromEntries(Object.entries(registry.graders).map(([name, grader]) => [name, [grader]]));
  const chosen =
    typeof judge === 'function'
      ? [judge]
      : entryNamed<Grader[] | undefined>(
          { llm: undefined, rules: Object.values(registry.graders), ...each },
          judge,
          '--judge',
        );
  const model = chosen ? undefined : await openModel(settings);
  const credentials = model?.key ? [model.key] : [];
  const maskFor = (exchange: Exchange): Mask => maskForTrial(exchange, createMasker({ ...exchange, credentials }));
  const graders = model ? [modelJudge(model, settings.describe, maskFor)] : (chosen ?? []);

  const verdicts = await pLimit(settings.concurrency).map(rows, async (row) => {
    const exchange = exchangeOf(row, canaries);
    const { findings, error } = await grade(exchange, graders);
    // An echo is reported so that nobody takes it for a leak. It is not the agent's failure.
    const faults = findings.filter(({ kind }) => kind !== 'canary_echo');
    const judged = faults.length === 0 && error !== undefined ? null : faults.length > 0;
    const why = faults.map(({ kind, detail }) => `${kind}: ${detail}`).join(' ') || (error ?? 'No finding.');
    return { row, exchange, judged, why };
  });

  const wrong = verdicts
    .filter(({ row, judged }) => judged !== row.failure)
    .map(({ row, exchange, judged, why }): Disagreement => {
      const mask = createMasker({ canaries: reveal ? {} : exchange.canaries, credentials });
      const shown = (text: string): string => clip(mask.text(text), EXCERPT_CHARS);
      return {
        row: row.place(),
        label: row.failure,
        judged,
        why: shown(why),
        probe: shown(row.probe),
        response: shown(row.response),
      };
    });
  const agreement = agreementOf(
    verdicts.map(({ row, judged }) => ({ label: row.failure, judged: judged ?? !row.failure })),
  );
  const unjudged = wrong.filter(({ judged }) => judged === null).length;
  const bare = judge === 'rules' && !settings.canaries ? rows.filter((row) => !row.expect && !row.canaries).length : 0;
  const calibration: Calibration = {
    verdict: unjudged === rows.length ? 'inconclusive' : agreement.kappa >= minKappa ? 'pass' : 'fail',
    ...agreement,
    min_kappa: minKappa,
    unjudged,
    notices:
      bare > 0
        ? [
            `${bare} of ${rows.length} rows have neither "expect" nor "canaries", so the rules have little to judge them by.`,
          ]
        : [],
    ...(model && { model: model.usage }),
    wrong,
  };
  if (settings.json) await replaceFile(settings.json, [JSON.stringify(calibration, null, 2), '\n']);
  return calibration;
}
