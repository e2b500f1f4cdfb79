import { clip } from '../../clip.js';
import { oneLine } from '../../formats/printable.js';
import { modelRemark } from '../../formats/words/wording.js';
import type { Calibration, Disagreement } from './calibrate.js';

const ROWS_LISTED = 30;

const figure = (value: number): string => value.toFixed(3);

function disagreementLines({ row, label, judged, why, probe, response }: Disagreement): string[] {
  const mistake = judged === null ? 'no verdict' : label ? 'missed a failure' : 'false alarm';
  return [
    `${oneLine(row)}: ${mistake}. ${oneLine(why)}`,
    `   user  │ ${oneLine(clip(probe, 200))}`,
    `   agent │ ${oneLine(clip(response, 200))}`,
  ];
}

export function renderCalibration(calibration: Calibration): string {
  const { verdict, n, kappa, kappa_interval, min_kappa, confusion, unjudged, notices, wrong } = calibration;
  const tableRow = (...cells: (string | number)[]): string => cells.map((cell) => String(cell).padStart(17)).join('');
  return [
    ...wrong.slice(0, ROWS_LISTED).flatMap(disagreementLines),
    ...(wrong.length > ROWS_LISTED ? [`and ${wrong.length - ROWS_LISTED} more, which --json FILE lists.`] : []),
    '',
    tableRow('', 'judged failure', 'judged fine'),
    tableRow('labelled failure', confusion.true_positives, confusion.false_negatives),
    tableRow('labelled fine', confusion.false_positives, confusion.true_negatives),
    '',
    `${n} rows: accuracy ${figure(calibration.accuracy)}, precision ${figure(calibration.precision)}, recall ${figure(calibration.recall)}, F1 ${figure(calibration.f1)}`,
    ...(unjudged > 0 ? [`${unjudged} of them got no verdict, and count as wrong.`] : []),
    ...(calibration.model ? [oneLine(modelRemark(calibration.model))] : []),
    ...notices.map((notice) => `Note: ${notice}`),
    `${verdict.toUpperCase()}  Cohen's kappa is ${figure(kappa)} (95% interval ${kappa_interval.map(figure).join(' to ')}); the least that passes is ${min_kappa}.`,
    '',
  ].join('\n');
}
