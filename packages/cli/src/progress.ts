import type { Progress } from '@gauntlet/core';
import { printOwn } from './foreign-output.js';

const REDRAW_MS = 80;
const BAR_WIDTH = 24;

export interface ProgressLine {
  update(progress: Progress): void;
  clear(): void;
}

/** One line that redraws itself, on a terminal only. */
export function startProgress(): ProgressLine {
  const { stderr } = process;
  const draw = (text: string): void => {
    if (stderr.isTTY) printOwn(() => stderr.write(`\r\x1b[K${text.slice(0, (stderr.columns || 80) - 1)}`));
  };
  let failed = 0;
  let drawnAt = 0;
  draw('Checking that the agent answers…');
  return {
    update({ done, total, result }) {
      if (result?.status === 'failed') failed++;
      if (!stderr.isTTY || (done < total && Date.now() - drawnAt < REDRAW_MS)) return;
      drawnAt = Date.now();
      const bar = '█'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
      draw(`${bar} ${done}/${total}, ${failed} failed`);
    },
    clear: () => draw(''),
  };
}
