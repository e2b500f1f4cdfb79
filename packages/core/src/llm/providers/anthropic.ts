import { importAnthropic } from '../../unbundled.js';
import {
  type Completion,
  clientOptions,
  MAX_OUTPUT_TOKENS,
  missingPackage,
  notACompletion,
  type Provider,
  type Server,
} from './provider.js';

const ENDINGS: Record<string, Completion['ending']> = {
  end_turn: 'complete',
  stop_sequence: 'complete',
  refusal: 'refused',
};

export async function anthropicProvider(model: string, { isApart, ...server }: Server): Promise<Provider> {
  const { default: Anthropic } = await importAnthropic().catch(missingPackage('@anthropic-ai/sdk'));
  const client = new Anthropic({ ...server, ...(isApart && { authToken: null }), ...clientOptions() });
  return async ({ system, prompt, jsonSchema: schema, signal }) => {
    const { content, stop_reason, usage } = await client.messages.create(
      {
        model,
        system,
        max_tokens: MAX_OUTPUT_TOKENS,
        messages: [{ role: 'user', content: prompt }],
        ...(schema && { output_config: { format: { type: 'json_schema', schema } } }),
      },
      { signal },
    );
    if (!Array.isArray(content)) throw notACompletion();
    return {
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      ending: ENDINGS[stop_reason ?? ''] ?? 'cut off',
      inputTokens: usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0),
      outputTokens: usage.output_tokens,
    };
  };
}
