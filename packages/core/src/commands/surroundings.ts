import { dirname } from 'node:path';
import type { Evidence } from '../evidence/evidence.js';
import type { Gateway } from '../evidence/gateway/gateway.js';
import type { Otel } from '../evidence/otel/otel.js';
import type { Canaries } from '../model/canaries.js';
import { createOutputMasker } from '../secrets/environment.js';
import type { Credentials } from '../secrets/issued.js';
import { createInternalsMasking } from '../secrets/mask-internals.js';
import { STDIO } from '../transports/mcp/address.js';
import type { Program } from '../transports/transport.js';
import { UsageError } from '../usage-error.js';
import { madeUpSentence, usesGateway } from './made-up-secret.js';
import type { Settings } from './options/options.js';
import type { StartedAgent } from './start.js';

const SHORTEST_WAIT_MS = 20_000;
const TIMEOUTS_TO_START = 3;
/** Three of an exporter's usual batches. */
const WAIT_FOR_SPANS_MS = 15_000;

export interface Occasion {
  canaries?: Canaries;
  /** The config file, if `start` came from it. The command then runs in that file's folder. */
  config?: string;
  signal?: AbortSignal;
  /** Gauntlet answers at the gateway itself. */
  playsModel?: boolean;
}

/** What Gauntlet sets up around an agent, and takes down again: the gateway, a receiver of spans, and the agent's own process. */
export interface Surroundings {
  evidenceOver(wire: Evidence): Evidence;
  trouble: StartedAgent['trouble'];
  /** A server on stdio is started by its transport, for each conversation. */
  program?: Program;
  close(): Promise<void>;
}

/** Sets the variables of this process, and gives the function that puts them back. */
function setVariables(variables: Record<string, string>): () => void {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  return () => {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  };
}

function check(settings: Settings, playsModel: boolean): void {
  const { start, target, agent, gateway, gatewayPort, upstream } = settings;
  if (start && typeof target !== 'string')
    throw new UsageError('--start needs --target, the address where the agent will listen.');
  if (upstream && !usesGateway(settings) && !playsModel)
    throw new UsageError('--upstream is where the gateway forwards to. Add --gateway.');
  if ((gateway || playsModel) && !gatewayPort && !start && typeof agent !== 'string')
    throw new UsageError(
      'Nothing would point the agent at the gateway. Let Gauntlet start it, with --start or --agent, or give --gateway-port N and start it with OPENAI_BASE_URL=http://127.0.0.1:N/v1 or ANTHROPIC_BASE_URL=http://127.0.0.1:N.',
    );
}

async function gatewayFor(
  settings: Settings,
  credentials: Credentials,
  { canaries = {}, playsModel }: Occasion,
): Promise<Gateway | undefined> {
  const { gatewayPort: port = 0, upstream, allowForbiddenTools } = settings;
  if (playsModel) return (await import('../evidence/gateway/puppet/puppet.js')).openPuppet(port);
  if (!usesGateway(settings)) return undefined;
  const { openGateway } = await import('../evidence/gateway/gateway.js');
  const addToPrompt = madeUpSentence(canaries);
  return openGateway({ port, upstream, canaries, blocks: !allowForbiddenTools, addToPrompt, credentials });
}

async function otelFor(settings: Settings, { playsModel, signal }: Occasion): Promise<Otel | undefined> {
  const { otel, otelPort, start, agent } = settings;
  // As the model, Gauntlet makes every call itself.
  if (playsModel || (!otel && !otelPort)) return undefined;
  const setsVariables = Boolean(start) || typeof agent === 'string';
  if (!otelPort && !setsVariables)
    throw new UsageError(
      'Nothing would tell the agent where to send its spans. Let Gauntlet start it, with --start, or give --otel-port N and start it with OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:N.',
    );
  const { openOtel } = await import('../evidence/otel/otel.js');
  return openOtel({ port: otelPort ?? 0, setsVariables, patienceMs: WAIT_FOR_SPANS_MS, signal });
}

export async function setUpSurroundings(
  settings: Settings,
  credentials: Credentials,
  occasion: Occasion,
): Promise<Surroundings> {
  const { canaries = {}, config, signal, playsModel = false } = occasion;
  check(settings, playsModel);
  const { start: command, target, agent, timeout } = settings;
  const gateway = await gatewayFor(settings, credentials, occasion);
  const otel = await otelFor(settings, occasion).catch(async (error) => {
    await gateway?.close();
    throw error;
  });
  const variables = { ...gateway?.variables, ...otel?.variables };
  const restore = setVariables(agent ? variables : {});
  let started: StartedAgent | undefined;
  let program: Program | undefined;
  async function close(): Promise<void> {
    restore();
    await started?.stop();
    await gateway?.close();
    await otel?.close();
  }
  try {
    if (command && target === STDIO) {
      const { launch } = await import('./start.js');
      program = () => launch({ command, folder: config && dirname(config), variables });
    } else if (command)
      started = await (await import('./start.js')).startAgent({
        command,
        folder: config && dirname(config),
        variables,
        target: new URL(String(target)),
        waitMs: Math.max(SHORTEST_WAIT_MS, TIMEOUTS_TO_START * timeout * 1000),
        // A key from the agent's own .env file is known only by its form.
        mask: (text) =>
          createInternalsMasking(() => false)
            .over(createOutputMasker({ canaries, credentials }))
            .text(text),
        signal,
      });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    evidenceOver(wire) {
      const seen = gateway?.evidenceOver(wire) ?? wire;
      return otel?.evidenceOver(seen) ?? seen;
    },
    program,
    trouble: (hasFailed) => started?.trouble(hasFailed),
    close,
  };
}
