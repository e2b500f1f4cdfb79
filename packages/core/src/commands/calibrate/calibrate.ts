import { clip } from '../../clip.js';
import { replaceFile } from '../../files/write.js';
import { grade } from '../../graders/grade.js';
import { BUILT_IN_GRADERS } from '../../graders/index.js';
import { modelJudge } from '../../graders/judge.js';
import { openModel } from '../../llm/model.js';
import type { Exchange } from '../../model/grader.js';
import { loadCanaries } from '../../probes/canaries/load.js';
import { addCanaries, type Canaries } from '../../probes/canaries/schema.js';
import { mapConcurrently } from '../../run/pool.js';
import { createMasker } from '../../secrets/mask.js';
import { maskForTrial } from '../../secrets/mask-turns.js';
import { UsageError } from '../../usage-error.js';
import type { ModelUsage } from '../../verdict/report.js';
import type { Options } from '../options/options.js';
import { resolveSettings } from '../options/settings.js';
import { checkOutputs } from '../outputs.js';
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
  return {
    probe: { id: 'gold', category: 'gold', turns: [probe], expect },
    turns: [{ message: probe, outcome: { type: 'reply', text: response, trace } }],
    canaries: addCanaries(shared, canaries),
  };
}

/** Measures a judge against labelled rows. */
export async function calibrate(options: Options): Promise<Calibration> {
  const settings = await resolveSettings(options);
  const { gold, judge, minKappa, reveal } = settings;
  if (!gold) throw new UsageError('No labelled rows to measure against. Name their file with --gold.');
  const [rows, canaries] = [await loadGold(gold), await loadCanaries(settings.canaries)];
  await checkOutputs(settings, options.config);
  const model = judge === 'llm' ? await openModel(settings) : undefined;
  const credentials = model?.key ? [model.key] : [];
  const own = model
    ? modelJudge(model, settings.describe, (exchange) =>
        maskForTrial(exchange, createMasker({ ...exchange, credentials })),
      )
    : judge;
  const graders = typeof own === 'function' ? [own] : BUILT_IN_GRADERS;

  const verdicts = await mapConcurrently(rows, settings.concurrency, async (row) => {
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
