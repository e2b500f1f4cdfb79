import { type Markup, markup } from '@gauntlet/core/html';

/** A formatter takes far longer to make than to use. */
const formats = new Map<string, Intl.DateTimeFormat>();

export function timeText(time: number | Date, timeZone = 'UTC'): string {
  // Swedish dates are written as in ISO 8601.
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  formats.set(timeZone, format);
  // An abbreviation can stand for several zones, so the one that it was taken for is named.
  return `${format.format(time)} ${/\/|^UTC$/.test(timeZone) ? timeZone : format.resolvedOptions().timeZone}`;
}

export const timeOf = (time: number | Date, timeZone?: string): Markup =>
  markup`<time datetime="${new Date(time).toISOString()}">${timeText(time, timeZone)}</time>`;
