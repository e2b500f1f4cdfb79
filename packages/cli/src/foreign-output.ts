// An agent's module and plugins run in this process, and may print secrets or terminal escapes.
import { subscribe } from 'node:diagnostics_channel';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { masks, printable } from '@gauntlet/core/internal';

type Mask = (text: string) => string;

/** Past this, whole lines are printed without waiting for the end of the run. */
const MOST_HELD = 256 * 1024;
const WITHHELD = 'note: What a module printed is left out, because there was no run to say what to mask in it.\n';

let mask: Mask | undefined;
let isOwn = false;
let isLeaving = false;
const releases: (() => void)[] = [];

export const masked: Mask = (text) => mask?.(text) ?? text;

/** Lets Gauntlet's own output through as it is. */
export function printOwn(print: () => unknown): void {
  const wasOwn = isOwn;
  isOwn = true;
  try {
    print();
  } finally {
    isOwn = wasOwn;
  }
}

/** Prints what was held back. */
export function releaseOutput(): void {
  for (const release of releases) release();
}

function guard(stream: NodeJS.WriteStream, mostHeld: number): void {
  const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
  const decoder = new StringDecoder();
  let held = '';
  function release(length = held.length): void {
    const text = held.slice(0, length);
    held = held.slice(length);
    if (text === '') return;
    // Colours go first, since one could stand in the middle of a secret.
    if (mask) write(printable(mask(stripVTControlCharacters(text))).replace(/(?<!\n)$/, '\n'));
    else printOwn(() => process.stderr.write(WITHHELD));
  }
  releases.push(release);
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    if (isOwn || chunk.length === 0) return write(chunk, ...rest);
    held += typeof chunk === 'string' ? chunk : decoder.write(Buffer.from(chunk));
    if (isLeaving) release();
    else if (held.length > mostHeld) release(held.lastIndexOf('\n') + 1);
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
}

/**
 * From now on, output is held back and masked as a whole, so that a secret in several writes is covered.
 * A server has no end to wait for: with its `lineMask`, each line is printed when it is complete.
 */
export function guardOutput(lineMask?: Mask): void {
  if (releases.length > 0) return;
  mask = lineMask;
  if (!lineMask)
    subscribe(masks.name, (published) => {
      mask = published as Mask;
    });
  for (const stream of [process.stdout, process.stderr]) guard(stream, lineMask ? 0 : MOST_HELD);
  process.prependListener('exit', () => {
    isLeaving = true;
    releaseOutput();
  });
}
