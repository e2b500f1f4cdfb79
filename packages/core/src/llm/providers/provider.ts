import { fetch as undiciFetch } from 'undici';
import { createDispatcher, proxyVariable } from '../../dispatcher.js';
import { UsageError } from '../../usage-error.js';

export interface Completion {
  text: string;
  ending: 'complete' | 'refused' | 'filtered' | 'cut off';
  inputTokens: number;
  outputTokens: number;
}

export interface CompletionRequest {
  system: string;
  prompt: string;
  /** For structured output. Left out for a server that has none. */
  jsonSchema?: Record<string, unknown>;
  signal?: AbortSignal;
}

/** One request to a model. It rejects with the SDK's own error, which has `status` and `headers`. */
export type Provider = (request: CompletionRequest) => Promise<Completion>;

export interface Server {
  apiKey: string;
  /** Undefined for the vendor's own. */
  baseURL: string | undefined;
  /** The URL is the model's own setting, so nothing that the environment holds for the vendor is sent there. */
  isApart: boolean;
}

/** Models that reason by default spend part of this before they answer. */
export const MAX_OUTPUT_TOKENS = 8000;

/** The SDKs would wait out any Retry-After, however long, and their retries would escape the cap on calls. */
export function clientOptions(): { maxRetries: number; timeout: number; fetch?: typeof fetch } {
  const options = { maxRetries: 0, timeout: 300_000 };
  const proxy = proxyVariable();
  if (!proxy) return options;
  // Node's own fetch ignores the proxy variables.
  const dispatcher = createDispatcher(proxy);
  const viaProxy = (url: string, init: object): unknown => undiciFetch(url, { ...init, dispatcher });
  return { ...options, fetch: viaProxy as typeof fetch };
}

/** The SDKs pass on any body that comes with a 200, such as the web page at a wrong base URL. */
export const notACompletion = (): Error => Object.assign(new Error('The answer is not a completion'), { status: 200 });

export function missingPackage(name: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new UsageError(`This model needs the package ${name}. Install it: npm install --save-dev ${name}`);
  };
}
