import { UsageError } from '../../usage-error.js';
import { anthropicProvider } from './anthropic.js';
import { openaiProvider } from './openai.js';
import type { Provider } from './provider.js';

const VENDORS = {
  anthropic: {
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    defaultModel: 'claude-haiku-5-5',
    create: anthropicProvider,
  },
  openai: {
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    defaultModel: 'gpt-6-luna',
    create: openaiProvider,
  },
};

type Vendor = keyof typeof VENDORS;

export interface ChosenProvider {
  /** Such as "openai:gpt-6-luna". */
  name: string;
  provider: Provider;
  keyVariable: string;
  key: string | undefined;
  /** The variable or flag that names another server, if one does. */
  urlVariable: string | undefined;
}

const OWN_KEY = 'GAUNTLET_MODEL_KEY';
const OWN_URL = 'GAUNTLET_MODEL_URL';

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function vendorFor(model: string): Vendor {
  const { ANTHROPIC_API_KEY, OPENAI_API_KEY, OPENAI_BASE_URL } = process.env;
  const hasOpenai = Boolean(OPENAI_API_KEY || OPENAI_BASE_URL);
  if (/^(gpt-|o\d)/.test(model)) return 'openai';
  if (model.startsWith('claude')) return !ANTHROPIC_API_KEY && OPENAI_BASE_URL ? 'openai' : 'anthropic';
  if (!ANTHROPIC_API_KEY && !hasOpenai && process.env[OWN_KEY])
    throw new UsageError(
      `Say whose key ${OWN_KEY} is, with --model-url, --model anthropic:NAME or --model openai:NAME.`,
    );
  if (!ANTHROPIC_API_KEY && !hasOpenai)
    throw new UsageError(
      'A model needs a key. Set ANTHROPIC_API_KEY or OPENAI_API_KEY or, for a local server, --model-url. The rules need none: leave out --llm, attack with --strategy auto, or calibrate with --judge rules.',
    );
  return hasOpenai && (model !== '' || !ANTHROPIC_API_KEY) ? 'openai' : 'anthropic';
}

/** `wanted` is NAME, anthropic:NAME or openai:NAME. */
export async function chooseProvider(
  wanted = process.env.GAUNTLET_MODEL ?? '',
  modelUrl?: string,
): Promise<ChosenProvider> {
  const [, prefix, given = ''] = /^(?:(anthropic|openai):)?(.*)$/s.exec(wanted.trim()) ?? [];
  const ownUrl = modelUrl ?? variable(OWN_URL);
  const isApart = ownUrl !== undefined;
  const vendor = (prefix as Vendor | undefined) ?? (isApart ? 'openai' : vendorFor(given));
  const { defaultModel, create, ...usual } = VENDORS[vendor];
  // The vendor's key may be the agent's, and is not for another server.
  const keyVariable = isApart || variable(OWN_KEY) ? OWN_KEY : usual.keyVariable;
  const urlVariable = modelUrl ? '--model-url' : isApart ? OWN_URL : usual.urlVariable;
  const key = variable(keyVariable);
  const url = ownUrl ?? variable(urlVariable);
  if (url && !/^https?:\/\//i.test(url)) throw new UsageError(`${urlVariable} must start with http:// or https://.`);
  const isLocal = isApart || (vendor === 'openai' && url);
  const model = given || defaultModel;
  if (!key && !isLocal) throw new UsageError(`The model ${model} needs a key. Set ${keyVariable}.`);
  return {
    name: `${vendor}:${model}`,
    provider: await create(model, { apiKey: key ?? 'none', baseURL: url, isApart }),
    keyVariable,
    key,
    urlVariable: url ? urlVariable : undefined,
  };
}
