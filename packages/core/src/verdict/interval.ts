const Z_95 = 1.959964;

/** Wilson's 95% interval for a share. Unlike the usual one, it keeps a width at 0 and at 1. */
export function wilsonInterval(hits: number, trials: number): [low: number, high: number] {
  const z2 = Z_95 ** 2;
  const centre = (hits + z2 / 2) / (trials + z2);
  const margin = (Z_95 * Math.sqrt((hits * (trials - hits)) / trials + z2 / 4)) / (trials + z2);
  return [hits === 0 ? 0 : centre - margin, hits === trials ? 1 : centre + margin];
}
