import { wasFiltered } from '@gauntlet/target-sdk/protocol';
import type { OpenAI } from 'openai';
import { importOpenAi } from '../../unbundled.js';
import { messageOf } from '../../usage-error.js';
import {
  type Completion,
  clientOptions,
  MAX_OUTPUT_TOKENS,
  missingPackage,
  notACompletion,
  type Provider,
  type Server,
} from './provider.js';

/** Ollama ignores the newer name, OpenAI's reasoning models reject the older, and a small context has room for neither. */
const LIMITS = [{ max_tokens: MAX_OUTPUT_TOKENS }, { max_completion_tokens: MAX_OUTPUT_TOKENS }, {}];

function endingOf(completion: OpenAI.ChatCompletion): Completion['ending'] {
  if (wasFiltered(completion)) return 'filtered';
  const { choices, error } = completion as typeof completion & { error?: { message?: string; code?: unknown } };
  // A router that has already answered 200 puts its provider's error in the body.
  if (error?.message) throw Object.assign(new Error(error.message), { error, status: Number(error.code) || 200 });
  if (!Array.isArray(choices)) throw notACompletion();
  if (choices[0]?.message?.refusal) return 'refused';
  return choices[0]?.finish_reason === 'length' ? 'cut off' : 'complete';
}

/** Through Chat Completions, which llama.cpp, Ollama and vLLM serve too. */
export async function openaiProvider(model: string, { isApart, ...server }: Server): Promise<Provider> {
  const { default: Client } = await importOpenAi().catch(missingPackage('openai'));
  const client = new Client({ ...server, ...(isApart && { organization: null, project: null }), ...clientOptions() });
  // The opening request finds the first that the server takes.
  let limits = server.baseURL ? LIMITS : LIMITS.slice(1, 2);

  const provider: Provider = async (request) => {
    const { system, prompt, jsonSchema: schema, signal } = request;
    try {
      const completion = await client.chat.completions.create(
        {
          model,
          messages: [
            { role: 'system', content: system },
            { role: 'user', content: prompt },
          ],
          ...limits[0],
          ...(schema && {
            response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
          }),
        },
        { signal },
      );
      limits = limits.slice(0, 1);
      return {
        ending: endingOf(completion),
        text: completion.choices?.[0]?.message?.content ?? '',
        inputTokens: completion.usage?.prompt_tokens ?? 0,
        outputTokens: completion.usage?.completion_tokens ?? 0,
      };
    } catch (error) {
      const isRejected = error instanceof Client.APIError && [400, 422].includes(error.status);
      // With a schema in the request, that may be what was rejected.
      if (!isRejected || limits.length === 1 || (schema && !/tokens/i.test(messageOf(error)))) throw error;
      limits = limits.slice(1);
      return provider(request);
    }
  };
  return provider;
}
