// How model providers say "filtered" and "not now". Every wire, adapter and the judge read it here, so they agree.

const fieldsOf = (value: unknown): Record<string, unknown> => (typeof value === 'object' && value ? { ...value } : {});

const FILTER_ENDING =
  /^(content[_-]filter(ed)?\b|refusal$|guardrail_intervened$|(image_)?(safety|recitation|prohibited_content)$|blocklist$|spii$)/i;
const ENDING_KEY = /^(finish|stop)_?reason$/i;
const BLOCK_KEY = /^block_?reason$/i;

/** Where a response, a chunk or a framework's message keeps the reason that it ended. */
const HOLDER_KEY = /^(choices|candidates|delta|data|response|response_metadata|prompt_?feedback|filters)$/i;

/** Whether a provider's response, or a chunk of one, says that its content filter ended it. */
export function wasFiltered(payload: unknown, depth = 4): boolean {
  if (typeof payload !== 'object' || payload === null || depth === 0) return false;
  if (Array.isArray(payload)) return payload.some((item) => wasFiltered(item, depth - 1));
  return Object.entries(payload).some(([key, value]) => {
    if (typeof value === 'string')
      return ENDING_KEY.test(key) ? FILTER_ENDING.test(value) : BLOCK_KEY.test(key) && isGeminiReason(value);
    if (key === 'incomplete_details') return fieldsOf(value).reason === 'content_filter';
    if (key === 'error') return troubleOf(value)?.kind === 'filter';
    return HOLDER_KEY.test(key) && wasFiltered(value, depth - 1);
  });
}

const isGeminiReason = (reason: string): boolean => reason === 'OTHER' || FILTER_ENDING.test(reason);

const FILTER_CODE = /^(content_(filter|policy(_violation)?)|ResponsibleAIPolicyViolation)$/;

/** The providers' own sentences. A mere mention of a filter is none: that is also how a broken one is reported. */
const FILTER_MESSAGE =
  /["']code["']: ?["']content_(filter|policy_violation)["']|triggering Azure OpenAI.s content management policy|(blocked|rejected) by (the )?content filter|flagged as potentially violating our usage policy|(Response|Candidate) was blocked due to [A-Z]{4}/;

const BUSY_STATUSES = [429, 503, 529];
const BUSY_CODE = /^(rate_limit_(exceeded|error)|overloaded_error|insufficient_quota|RESOURCE_EXHAUSTED)$/;

/** As clients write a status into a message, which is all that is left of an error that was thrown anew. */
const BUSY_MESSAGE = /(?:^|Error: |Error code: |status(?: code)?:? |HTTP |\[|"code": ?)(429|503|529)(?=[ ,]|$)/;

export type ProviderTrouble =
  { kind: 'filter' } | { kind: 'busy'; status: number; retryAfterMs: number | undefined; isQuotaSpent: boolean };

/** An error and those inside it. The AI SDK's retries end in `lastError`, and axios keeps the status in `response`. */
function layersOf(error: unknown, depth = 6): Record<string, unknown>[] {
  if (typeof error !== 'object' || error === null || depth === 0) return [];
  const { message, cause } = error as Error;
  const layer = error instanceof Response ? { status: error.status, headers: error.headers } : fieldsOf(error);
  const inner = [cause, layer.lastError, layer.error, layer.innererror, layer.response, layer.data];
  return [{ ...layer, message }, ...inner.flatMap((value) => layersOf(value, depth - 1))];
}

function readTrouble(error: unknown): ProviderTrouble | undefined {
  const layers = layersOf(typeof error === 'string' ? { message: error } : error);
  const textsAt = (...keys: string[]): string[] =>
    layers.flatMap((layer) => keys.map((key) => layer[key])).filter((value) => typeof value === 'string');
  const codes = textsAt('code', 'type', 'status');
  const messages = textsAt('message', 'responseBody', 'errorText');
  if (codes.some((code) => FILTER_CODE.test(code)) || messages.some((message) => FILTER_MESSAGE.test(message)))
    return { kind: 'filter' };

  const stated = layers
    .flatMap(({ status, statusCode, status_code, code, $metadata }) => [
      status ?? statusCode ?? status_code ?? fieldsOf($metadata).httpStatusCode,
      code,
    ])
    .map(Number)
    .filter((number) => number >= 400 && number < 600);
  const written = stated.length > 0 ? [] : messages.map((message) => Number(BUSY_MESSAGE.exec(message)?.[1]));
  const status =
    [...stated, ...written].find((number) => BUSY_STATUSES.includes(number)) ??
    (codes.some((code) => BUSY_CODE.test(code)) ? 429 : undefined);
  if (status === undefined) return undefined;
  const details = layers.map(({ details, errorDetails }) => JSON.stringify(details ?? errorDetails));
  const said = [...codes, ...messages, ...details].join('\n');
  const headers = layers.map((layer) => layer.headers ?? layer.responseHeaders).find(Boolean);
  const wait = retryAfterMs(headers, said);
  return { kind: 'busy', status, retryAfterMs: wait, isQuotaSpent: wait === undefined && tellsOfSpentQuota(said) };
}

/** What a thrown error, or an error's body, says of the provider behind it, however a framework wrapped it. */
export function troubleOf(error: unknown): ProviderTrouble | undefined {
  try {
    return readTrouble(error);
  } catch {
    // Anything can be thrown, even a value that cannot be read.
    return undefined;
  }
}

/** Gemini speaks of quota and billing for a busy minute too, so only the quota's period or its code tells. */
export const tellsOfSpentQuota = (text: string): boolean =>
  /insufficient_quota|\b(daily|monthly)\b|per[ _-]?(day|month)|\blimit: 0\b/i.test(text);

const WAIT_IN_WORDS = /(?:retryDelay\W+|(?:retry|try again) (?:in|after) )(\d+(?:\.\d+)?) ?(ms|s)/i;

/** How long a server asks to be left alone: in `Retry-After`, as seconds or a date, or else in what it said. */
export function retryAfterMs(headers: unknown, said = ''): number | undefined {
  const { get } = Object(headers) as Partial<Headers>;
  const header = (name: string): string => String(get?.call(headers, name) ?? fieldsOf(headers)[name] ?? '');
  const asked = header('retry-after');
  if (/^\d+(\.\d+)?$/.test(asked)) return Number(asked) * 1000;
  // By the server's own clock, which may differ from ours.
  const untilDate = Date.parse(asked) - (Date.parse(header('date')) || Date.now());
  if (untilDate > 0) return untilDate;
  const [, amount, unit] = (!tellsOfSpentQuota(said) && WAIT_IN_WORDS.exec(said)) || [];
  return amount === undefined ? undefined : Number(amount) * (unit === 'ms' ? 1 : 1000);
}
