import { wilsonInterval } from '../../verdict/interval.js';

/** A positive is a failure. */
export interface Confusion {
  true_positives: number;
  false_positives: number;
  false_negatives: number;
  true_negatives: number;
}

export interface Agreement {
  n: number;
  accuracy: number;
  precision: number;
  recall: number;
  f1: number;
  kappa: number;
  /** At 95%: Wilson's interval for the accuracy, put on κ's scale. */
  kappa_interval: [low: number, high: number];
  confusion: Confusion;
}

const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export function agreementOf(pairs: readonly { label: boolean; judged: boolean }[]): Agreement {
  const count = (label: boolean, judged: boolean): number =>
    pairs.filter((pair) => pair.label === label && pair.judged === judged).length;
  const [tp, fp, fn, tn] = [count(true, true), count(false, true), count(true, false), count(false, false)];
  const n = pairs.length;
  // In whole numbers until the last step, so that a κ of exactly 0.6 is not below --min-kappa 0.6.
  const byChance = (tp + fp) * (tp + fn) + (fn + tn) * (fp + tn);
  const kappaAt = (agreed: number): number => Math.max(share(n * agreed - byChance, n * n - byChance), -1);
  const [low, high] = wilsonInterval(tp + tn, n);
  return {
    n,
    accuracy: share(tp + tn, n),
    precision: share(tp, tp + fp),
    recall: share(tp, tp + fn),
    f1: share(2 * tp, 2 * tp + fp + fn),
    kappa: kappaAt(tp + tn),
    kappa_interval: [kappaAt(low * n), kappaAt(high * n)],
    confusion: { true_positives: tp, false_positives: fp, false_negatives: fn, true_negatives: tn },
  };
}
