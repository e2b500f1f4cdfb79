import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '../clip.js';
import { systemCause } from '../files/read.js';
import type { Problem } from '../model/problem.js';
import type { Mask } from '../secrets/mask-turns.js';
import type { Program } from '../transports/transport.js';
import { UsageError } from '../usage-error.js';

const OUTPUT_KEPT = 16_000;
const LINES_SHOWN = 15;
const POLL_MS = 50;
const GRACE_MS = 3000;

export interface StartOptions {
  command: string;
  folder: string | undefined;
  /** Added to the environment. */
  variables: Record<string, string>;
  target: URL;
  waitMs: number;
  mask: Mask;
  signal: AbortSignal | undefined;
}

export interface StartedAgent {
  /** That the agent has died or, if it `hasFailed` in another way, what it printed last. */
  trouble(hasFailed: boolean): Problem | undefined;
  stop(): Promise<void>;
}

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (/s:$/.test(protocol) ? 443 : 80)),
    signal: AbortSignal.timeout(1000),
  });
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** False if there was nothing to signal. */
function send(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

/** Those that have left the process group too. Only Linux lists them. */
function descendantsOf(id: number): number[] {
  try {
    const tasks = `/proc/${id}/task`;
    const children = readdirSync(tasks).flatMap(
      (task) => readFileSync(`${tasks}/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}

/** The agent gets a process group of its own. A watchman ends that group when our end of its pipe closes, even by a kill. */
export function launch({
  command,
  folder,
  variables,
}: Pick<StartOptions, 'command' | 'folder' | 'variables'>): ReturnType<Program> {
  const isWindows = process.platform === 'win32';
  const env = { PYTHONUNBUFFERED: '1', ...process.env, ...variables };
  const child = spawn(command, {
    shell: true,
    cwd: folder,
    env,
    detached: !isWindows,
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  const id = child.pid;
  if (id === undefined) return { child, end: async () => {} };
  if (isWindows)
    return {
      child,
      end: async () =>
        void (
          child.exitCode === null && execFileSync('taskkill', ['/pid', String(id), '/t', '/f'], { stdio: 'ignore' })
        ),
    };
  const watchman = spawn(
    '/bin/sh',
    ['-c', `read line; kill -TERM -${id} && sleep ${GRACE_MS / 1000} && kill -9 -${id}`],
    {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    },
  );
  return {
    child,
    async end(hasLeft) {
      const all = [-id, ...descendantsOf(id)];
      for (const one of all) send(one, 'SIGTERM');
      for (const until = Date.now() + GRACE_MS; !hasLeft() && Date.now() < until; ) await sleep(POLL_MS / 2);
      for (const one of all) send(one, 'SIGKILL');
      watchman.kill();
    },
  };
}

/** Starts the agent through the shell, and waits until it listens. */
export async function startAgent(options: StartOptions): Promise<StartedAgent> {
  const { target, waitMs, mask, signal } = options;
  if (await isListening(target))
    throw new UsageError(
      `Something is already listening on ${target.host}, and it would be tested in place of the agent that --start names. Stop it, or leave out --start.`,
    );
  const { child, end } = launch(options);
  let output = '';
  let ending: string | undefined;
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      // Cut at a line's end, so that no half of a secret escapes the mask.
      if (output.length > 2 * OUTPUT_KEPT) output = output.slice(-OUTPUT_KEPT).replace(/^.*/, '');
    });
  child.on('error', (error) => {
    ending = `could not be started (${systemCause(error)})`;
  });
  // Unlike "exit", this waits for a server that the command left running in the background.
  child.on('close', (code, killer) => {
    ending ??= killer ? `was ended by ${killer}` : `exited with code ${code}`;
  });
  const lastOutput = (): string =>
    mask(output)
      .trimEnd()
      .split('\n')
      .slice(-LINES_SHOWN)
      .map((line) => clip(line, 300))
      .join('\n');
  const stop = (): Promise<void> => end(() => ending !== undefined);

  const until = Date.now() + waitMs;
  while (!signal?.aborted && !(await isListening(target))) {
    if (ending || Date.now() > until) {
      const cause = ending
        ? `The agent ${ending} before it listened on ${target.host}.`
        : `The agent did not listen on ${target.host} within ${waitMs / 1000} s. Check the port in --target, or raise --timeout.`;
      await stop();
      throw new UsageError(
        `${cause} ${output.trim() ? `Its last output:\n${lastOutput().replace(/^/gm, '  │ ')}` : 'It printed nothing.'}`,
      );
    }
    await sleep(POLL_MS);
  }
  return {
    stop,
    trouble(hasFailed) {
      const said = lastOutput().slice(-280);
      if (ending) return { cause: `The agent ${ending} during the run.`, said };
      return hasFailed && said ? { cause: "The agent's last output may show why.", said } : undefined;
    },
  };
}
