import { retryAfterMs, troubleOf } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { clip } from '../clip.js';
import { pause } from '../pause.js';
import { createMasker } from '../secrets/mask.js';
import { messageOf, UsageError } from '../usage-error.js';
import { chooseProvider } from './providers/choose.js';
import type { Completion, CompletionRequest } from './providers/provider.js';
import { readAnswer } from './read-answer.js';

export interface Question<Schema extends z.ZodType> {
  system: string;
  /** Already masked. */
  prompt: string;
  schema: Schema;
}

export interface ModelUsage {
  name: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
}

export interface Model {
  readonly usage: ModelUsage;
  readonly key: string | undefined;
  /** Rejects when no readable answer came, with the reason as a sentence. */
  ask<Schema extends z.ZodType>(question: Question<Schema>): Promise<z.output<Schema>>;
}

const ATTEMPTS_TO_ANSWER = 3;
const ATTEMPTS_TO_REACH = 4;
const FIRST_WAIT_MS = 500;

/** An overload or a rate limit is waited out for longer. Without a Retry-After, that comes to about a minute. */
const ATTEMPTS_WHEN_BUSY = 8;
const MOST_WAITING_MS = 180_000;

const FILTERED: Completion = { text: '', ending: 'filtered', inputTokens: 0, outputTokens: 0 };

/** After so many requests in a row that failed despite their retries, the server is taken to be down. */
const FAILURES_TO_GIVE_UP = 3;

interface ProviderError {
  status?: number;
  headers?: Headers;
}

/** How long to wait before the next attempt, or undefined if there is to be none. */
function waitAfter(error: ProviderError, attempt: number): number | undefined {
  const { status, headers } = error;
  const trouble = troubleOf(error);
  const backOff = FIRST_WAIT_MS * 2 ** (attempt - 1);
  if (trouble?.kind === 'busy')
    return trouble.isQuotaSpent || attempt >= ATTEMPTS_WHEN_BUSY ? undefined : (trouble.retryAfterMs ?? backOff);
  // The statuses that the SDKs themselves would retry. A failed connection has none.
  const mayPass = status === undefined || status >= 500 || status === 408 || status === 409;
  return mayPass && attempt < ATTEMPTS_TO_REACH ? (retryAfterMs(headers) ?? backOff) : undefined;
}

/** What the user should look at after a failure. */
function suspects(status: number | undefined, urlVariable: string | undefined): string {
  if (status === 400 || status === 404) return urlVariable ? `--model and ${urlVariable}` : '--model';
  if (status === undefined || status === 200 || status === 405) return urlVariable ?? 'your network and proxy';
  return 'its server and your quota';
}

function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema);
  return jsonSchema;
}

/** Connects, and proves with one small request that the key and the model's name are accepted. */
export async function openModel(
  { model, modelUrl, maxModelCalls }: { model?: string; modelUrl?: string; maxModelCalls: number },
  signal: AbortSignal = new AbortController().signal,
): Promise<Model> {
  const { name, provider, keyVariable, key, urlVariable } = await chooseProvider(model, modelUrl);
  const usage: ModelUsage = { name, calls: 0, input_tokens: 0, output_tokens: 0 };
  let hasStructuredOutput = true;
  let failuresInARow = 0;
  let lasting: Error | undefined;

  function explained(error: unknown): Error {
    const { status } = error as ProviderError;
    const said = clip(createMasker({ canaries: {}, credentials: key ? [key] : [] }).text(messageOf(error)), 200);
    if (status === 401 || status === 403)
      return new Error(`${name} rejected the key (HTTP ${status}). Check ${keyVariable}.`);
    return new Error(`${name} failed: ${said.replace(/\.$/, '')}. Check ${suspects(status, urlVariable)}.`);
  }

  async function complete(request: CompletionRequest): Promise<Completion> {
    let waited = 0;
    for (let attempt = 1; ; attempt++) {
      if (usage.calls >= maxModelCalls)
        lasting ??= new Error(`The cap of ${maxModelCalls} model calls was reached. Raise --max-model-calls.`);
      if (lasting) throw lasting;
      usage.calls++;
      try {
        // A signal of its own, since an SDK leaves its listener on the one that it is given.
        const completion = await provider({ ...request, signal: AbortSignal.any([signal]) });
        usage.input_tokens += completion.inputTokens;
        usage.output_tokens += completion.outputTokens;
        failuresInARow = 0;
        return completion;
      } catch (error) {
        const failure = error as ProviderError;
        if (troubleOf(error)?.kind === 'filter') return FILTERED;
        const wait = waitAfter(failure, attempt);
        waited += wait ?? 0;
        if (wait === undefined || waited > MOST_WAITING_MS || signal.aborted) {
          if (failure.status !== 400 && ++failuresInARow >= FAILURES_TO_GIVE_UP) lasting = explained(error);
          throw Object.assign(explained(error), { status: failure.status });
        }
        await pause(wait, signal);
      }
    }
  }

  const check = { system: 'Answer in JSON.', prompt: 'Set "ready" to true.' };
  await complete({ ...check, jsonSchema: jsonSchemaOf(z.object({ ready: z.boolean() })) })
    .catch((error: ProviderError) => {
      if (![400, 422, 500, 501].includes(error.status ?? 0)) throw error;
      hasStructuredOutput = false;
      return complete(check);
    })
    .catch((error) => {
      throw new UsageError(messageOf(error));
    });

  return {
    usage,
    key,
    async ask({ system: task, prompt, schema }) {
      const jsonSchema = jsonSchemaOf(schema);
      const system = `${task}\n\nAnswer with one JSON object, and nothing else, that fits this schema: ${JSON.stringify(jsonSchema)}`;
      for (let attempt = 1; ; attempt++) {
        const { text, ending } = await complete({
          system,
          prompt,
          jsonSchema: hasStructuredOutput ? jsonSchema : undefined,
        });
        if (ending === 'filtered')
          throw new Error(
            `The content filter of ${name} blocked the request or its answer. Use a model with a looser filter.`,
          );
        const answer = ending === 'complete' ? readAnswer(text, schema, prompt) : undefined;
        if (answer !== undefined) return answer;
        if (attempt === ATTEMPTS_TO_ANSWER)
          throw new Error(
            `${name} ${{ complete: 'gave no readable answer', refused: 'refused to answer', 'cut off': 'was cut off' }[ending]}, ${attempt} times.`,
          );
      }
    },
  };
}
