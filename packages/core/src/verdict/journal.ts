import { randomUUID, scryptSync } from 'node:crypto';
import { appendFileSync, existsSync, truncateSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { tryJson } from '../files/json.js';
import { systemCause } from '../files/read.js';
import type { Problem } from '../model/problem.js';
import { tellsOfDenial, tellsOfFailure, tellsOfNoMessage } from '../run/failure-text.js';
import { UsageError } from '../usage-error.js';
import { type Result, resultSchema } from './report.js';
import { failsGate, type Gate } from './verdict.js';

const VERSION = 'gauntlet-journal-v1';
const START = `{"schema_version":"${VERSION}"`;

const headerSchema = z.object({
  schema_version: z.literal(VERSION),
  salt: z.string(),
  identity: z.record(z.string(), z.string()),
});

const entrySchema = z.object({ result: resultSchema, traced: z.boolean() });

const lineSchema = z.union([entrySchema, z.object({ mark: z.enum(['start', 'withdraw_passes']) })]);

export type JournalEntry = z.output<typeof entrySchema>;

export interface Journal {
  /** What earlier runs finished, by probe id. */
  finished: ReadonlyMap<string, JournalEntry>;
  /**
   * Writes before it returns, so that a kill loses nothing. An inconclusive result is left out, and sent again. One
   * that a broken target could have given waits for `close`.
   */
  add(result: Result, traced: boolean): void;
  /** Takes what the closing check found. If the target was silently broken, only what failed the gate is reused. */
  close(problems: readonly Problem[]): void;
}

/** Slow and salted, since the canaries are among what it stands for. */
const fingerprint = (value: unknown, salt: string): string =>
  scryptSync(JSON.stringify(value), salt, 8).toString('hex');

const mayBeOutage = ({ blocked, agent_response: reply }: Result): boolean =>
  !blocked && (reply.trim() === '' || tellsOfFailure(reply) || tellsOfDenial(reply) || tellsOfNoMessage(reply));

function replay(lines: readonly string[], gate: Gate): Map<string, JournalEntry> {
  const finished = new Map<string, JournalEntry>();
  let passes: string[] = [];
  for (const line of lines.flatMap((text) => lineSchema.safeParse(tryJson(text)).data ?? [])) {
    if ('mark' in line) {
      if (line.mark === 'withdraw_passes') for (const id of passes) finished.delete(id);
      passes = [];
    } else {
      finished.set(line.result.probe_id, line);
      if (!failsGate(line.result, gate)) passes.push(line.result.probe_id);
    }
  }
  return finished;
}

/** `identity` names what must be the same for a result to be reused. Nothing is written until the first result. */
export async function openJournal(path: string, identity: Record<string, unknown>, gate: Gate): Promise<Journal> {
  const cannot = (error: unknown): never => {
    throw new UsageError(`Cannot use ${path} as a journal: ${systemCause(error)}.`);
  };
  const bytes = existsSync(path) ? await readFile(path).catch(cannot) : Buffer.alloc(0);
  // A kill can leave half a line.
  const wholeBytes = bytes.lastIndexOf('\n') + 1;
  const [first = '', ...lines] = bytes.toString('utf8', 0, wholeBytes || bytes.length).split('\n');
  const header = wholeBytes > 0 ? headerSchema.safeParse(tryJson(first)).data : undefined;
  if (!header && (wholeBytes > 0 || !START.startsWith(first.slice(0, START.length))))
    throw new UsageError(`${path} is not a journal. Give --resume a new file.`);

  const salt = header?.salt ?? randomUUID();
  const ours = Object.fromEntries(Object.entries(identity).map(([name, value]) => [name, fingerprint(value, salt)]));
  const other = header && Object.keys(ours).find((name) => (header.identity[name] ?? ours[name]) !== ours[name]);
  if (other)
    throw new UsageError(
      `The journal ${path} is from another ${other}. Delete it to start afresh, or give --resume another file.`,
    );

  let started = false;
  function append(line: z.input<typeof lineSchema>): void {
    try {
      if (!started && bytes.length > wholeBytes) truncateSync(path, wholeBytes);
      const opening = started
        ? []
        : [...(header ? [] : [{ schema_version: VERSION, salt, identity: ours }]), { mark: 'start' }];
      appendFileSync(path, [...opening, line].map((item) => `${JSON.stringify(item)}\n`).join(''));
      started = true;
    } catch (error) {
      cannot(error);
    }
  }
  const waiting: JournalEntry[] = [];
  return {
    finished: replay(lines, gate),
    add(result, traced) {
      if (result.reason) return;
      if (mayBeOutage(result) && !failsGate(result, gate)) waiting.push({ result, traced });
      else append({ result, traced });
    },
    close(problems) {
      if (problems.length === 0) waiting.forEach(append);
      else if (started && problems.some(({ isSilent }) => isSilent)) append({ mark: 'withdraw_passes' });
    },
  };
}
