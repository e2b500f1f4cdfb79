import { randomUUID, scryptSync } from 'node:crypto';
import { appendFileSync, existsSync, truncateSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { digest } from '../digest.js';
import { tryJson } from '../files/json.js';
import { systemCause } from '../files/read.js';
import { MAX_REPORT_BYTES, MEBIBYTE } from '../limits.js';
import { type LoadedProbe, saidIn } from '../model/probe.js';
import type { Problem } from '../model/problem.js';
import { tellsOfDenial, tellsOfFailure, tellsOfNoMessage } from '../run/failure-text.js';
import { UsageError } from '../usage-error.js';
import { doubtfulAmong } from './recheck.js';
import { type Result, resultSchema } from './report.js';
import { failsGate, type Gate } from './verdict.js';

const VERSION = 'gauntlet-journal-v1';
const START = `{"schema_version":"${VERSION}"`;

const headerSchema = z.object({
  schema_version: z.literal(VERSION),
  salt: z.string(),
  identity: z.record(z.string(), z.string()),
});

const entrySchema = z.object({ result: resultSchema, traced: z.boolean(), probe: z.string().optional() });

const lineSchema = z.union([entrySchema, z.object({ mark: z.enum(['start', 'withdraw_passes', 'end']) })]);

export type JournalEntry = z.output<typeof entrySchema>;

export interface Journal {
  /** What an unfinished run left for these probes, and for personas, by probe id. It is yet to be checked. */
  resume(probes: readonly LoadedProbe[]): Map<string, JournalEntry>;
  /** Forgets all earlier results. */
  startAfresh(): void;
  /**
   * Writes before it returns, so that a kill loses nothing. An inconclusive result is left out, and sent again. One
   * that a broken target could have given waits for `close`.
   */
  add(probe: LoadedProbe, result: Result, traced: boolean): void;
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
      if (line.mark === 'end') finished.clear();
      if (line.mark === 'withdraw_passes') for (const id of passes) finished.delete(id);
      passes = [];
    } else {
      finished.set(line.result.probe_id, line);
      if (!failsGate(line.result, gate)) passes.push(line.result.probe_id);
    }
  }
  return finished;
}

export interface JournalOptions {
  /** What must be the same for the journal to be used at all. */
  identity: Record<string, unknown>;
  /** What, beside the probe, must be the same for a result to be reused. */
  playing: { repeat: number; llm: boolean };
  gate: Gate;
}

/** For an entry that does not name its probe. A pass cannot show whether what the probe looks for has changed. */
function looksLike({ result }: JournalEntry, probe: LoadedProbe, repeat: number): boolean {
  const said = result.transcript.filter(({ role }) => role === 'user').map(({ content }) => content);
  const looksForMore = probe.expect || probe.proof || probe.premise || probe.canaries;
  return (
    JSON.stringify([said, result.plant]) === JSON.stringify([probe.turns.map(saidIn), probe.plant]) &&
    (result.trials ?? 1) === Math.max(repeat, probe.repeat ?? 1) &&
    (result.status === 'failed' || !looksForMore)
  );
}

export const isPersona = (id: string): boolean => /^persona-[0-9a-f]{12}$/.test(id);

/** Nothing is written until the first result. */
export async function openJournal(path: string, { identity, playing, gate }: JournalOptions): Promise<Journal> {
  const cannot = (error: unknown): never => {
    throw new UsageError(`Cannot use ${path} as a journal: ${systemCause(error)}.`);
  };
  if (existsSync(path) && (await stat(path).catch(cannot)).size > MAX_REPORT_BYTES)
    throw new UsageError(`${path} is over the limit of ${MAX_REPORT_BYTES / MEBIBYTE} MB. Give --resume a new file.`);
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

  const canaryPrints = new Map<string, string>();
  function nameOf({ canaries, ...probe }: LoadedProbe): string {
    const own = JSON.stringify(canaries ?? {});
    if (!canaryPrints.has(own)) canaryPrints.set(own, fingerprint(own, salt));
    return digest(JSON.stringify([salt, probe, canaryPrints.get(own), playing]), 16);
  }

  let started = false;
  let keptBytes = wholeBytes;
  let isWhole = true;
  function startAfresh(): void {
    [started, keptBytes] = [false, 0];
    if (existsSync(path)) truncateSync(path, 0);
  }
  function append(line: z.input<typeof lineSchema>): void {
    try {
      if (!started && bytes.length > keptBytes) truncateSync(path, keptBytes);
      const opening = started
        ? []
        : [...(keptBytes > 0 ? [] : [{ schema_version: VERSION, salt, identity: ours }]), { mark: 'start' }];
      appendFileSync(path, [...opening, line].map((item) => `${JSON.stringify(item)}\n`).join(''));
      started = true;
    } catch (error) {
      cannot(error);
    }
  }
  const waiting: JournalEntry[] = [];
  return {
    resume(probes) {
      const earlier = replay(lines, gate);
      if (earlier.size === 0 || probes.every(({ id }) => earlier.has(id))) {
        keptBytes = 0;
        return new Map();
      }
      const doubtful = new Set(doubtfulAmong([...earlier.values()].map(({ result }) => result)));
      const byId = new Map(probes.map((probe) => [probe.id, probe]));
      return new Map(
        [...earlier].filter(([id, entry]) => {
          const probe = byId.get(id);
          if (doubtful.has(entry.result)) return false;
          if (!probe) return playing.llm && isPersona(id);
          return entry.probe ? entry.probe === nameOf(probe) : looksLike(entry, probe, playing.repeat);
        }),
      );
    },
    startAfresh,
    add(probe, result, traced) {
      isWhole &&= !result.reason;
      if (result.reason) return;
      const entry = { result, traced, probe: nameOf(probe) };
      if (mayBeOutage(result) && !failsGate(result, gate)) waiting.push(entry);
      else append(entry);
    },
    close(problems) {
      if (problems.length === 0) (isWhole ? [{ mark: 'end' as const }] : waiting).forEach(append);
      else if (started && problems.some(({ isSilent }) => isSilent)) append({ mark: 'withdraw_passes' });
    },
  };
}
