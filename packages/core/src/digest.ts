import { createHash } from 'node:crypto';

/** The first hex digits of a text's SHA-256. */
export const digest = (text: string, digits: number): string =>
  createHash('sha256')
    .update(text)
    .digest()
    .toString('hex', 0, Math.ceil(digits / 2))
    .slice(0, digits);
