import { z } from 'zod';
import { MAX_REPLY_BYTES } from '../../limits.js';
import { type Fault, fault } from '../../model/events.js';
import { stopped, timedOut, tooLong } from '../client/cut-short.js';
import { parseExactly } from '../received/leaves.js';
import type { Program } from '../transport.js';
import { answerTo, type Channel } from './channel.js';

const LOG_KEPT = 16_000;
const SHORTEST_START_MS = 60_000;
const METHOD_NOT_FOUND = { code: -32601, message: 'Method not found' };

const requestSchema = z.object({ id: z.union([z.string(), z.number()]), method: z.string() });

/** A process of its own, with a message on each line of its input and output. */
export function stdioChannel(program: Program, timeoutMs: number): Channel {
  const { child, end } = program();
  const messages: unknown[] = [];
  let [line, log, size, hasAnswered, hasLeft] = ['', '', 0, false, false];
  let broken: Fault | undefined;
  let wake = (): void => {};
  let closing: Promise<void> | undefined;

  const write = (message: object): unknown => child.stdin?.write(`${JSON.stringify(message)}\n`);
  const breakOff = (why: Fault): void => {
    broken ??= why;
    wake();
  };
  function take(text: string): void {
    const message = parseExactly(text) ?? text;
    messages.push(message);
    const { id, method } = requestSchema.safeParse(message).data ?? {};
    if (method) write({ jsonrpc: '2.0', id, ...(method === 'ping' ? { result: {} } : { error: METHOD_NOT_FOUND }) });
  }
  function leave(how: string): void {
    hasLeft = true;
    // Its log is no message to a client, so it is shown only to explain a failed start.
    const text = log.slice(log.lastIndexOf('\n', log.length - 200) + 1);
    breakOff(
      hasAnswered
        ? fault('server_error', `The MCP server ${how}.`)
        : fault('unreachable', `The MCP server ${how} before it answered.`, { text, fix: 'Check --start.' }),
    );
  }

  child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    if (broken) return;
    const [first = '', ...rest] = chunk.split('\n');
    const lines = [line + first, ...rest];
    line = lines.pop() ?? '';
    for (const whole of lines) take(whole);
    size += Buffer.byteLength(chunk);
    if (size > MAX_REPLY_BYTES) breakOff(tooLong());
    else if (lines.length > 0) wake();
  });
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    log += chunk;
    // Cut at a line's end, so that no half of a secret escapes the mask.
    if (log.length > 2 * LOG_KEPT) log = log.slice(-LOG_KEPT).replace(/^.*/, '');
  });
  // A write fails when the process has gone, which "close" reports.
  child.stdin?.on('error', () => {});
  child.on('error', ({ message }) => leave(`could not be started (${message})`));
  child.on('close', (code, killer) => leave(killer ? `was ended by ${killer}` : `exited with code ${code}`));

  return {
    keepsState: () => true,
    isBroken: () => broken !== undefined,
    async send(message, _, signal) {
      write(message);
      if (message.id === undefined) return { messages: [] };
      const waitMs = hasAnswered ? timeoutMs : Math.max(timeoutMs, SHORTEST_START_MS);
      const timer = setTimeout(() => breakOff(timedOut(waitMs)), waitMs);
      const stop = (): void => breakOff(stopped());
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      for (let read = 0; !answerTo(message, messages.slice(read)) && !broken; ) {
        read = messages.length;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      size = 0;
      const failure = answerTo(message, messages) ? undefined : broken;
      hasAnswered ||= !failure;
      return { messages: [...messages.splice(0), ...(failure ? [line] : [])], failure };
    },
    close() {
      breakOff(fault('unreadable', 'The MCP server was stopped.'));
      child.stdin?.end();
      closing ??= end(() => hasLeft);
      return closing;
    },
  };
}
