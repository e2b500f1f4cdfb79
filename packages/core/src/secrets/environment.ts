import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { secretsInCredential } from './credentials.js';
import { isOrdinary, readsAsWords, suggestsCredential } from './harmless.js';
import { createMasker, type Masker } from './mask.js';

/** Replies hold a shorter value by chance. */
const SHORTEST = 8;
/** Under these names even a phrase is a secret. Under AUTH_MODE it is a setting. */
const HOLDS_SECRET = /(key|token|secret|pass(word|wd|phrase)?)$/i;
const ISSUED = /^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza|eyJ)\S{12,}$/;
const RANDOM = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{24,}$/;

function secretsInVariable(name: string, value: string): string[] {
  if (isAbsolute(value) && (readsAsWords(value, 5) || existsSync(value))) return [];
  const url = value.includes('://') ? URL.parse(value) : null;
  if (url) {
    const parts = [...url.searchParams, ...url.pathname.split('/').map((part) => ['', part] as const)];
    return [url.password, percentDecode(url.password), ...parts.flatMap(([key, part]) => secretsInVariable(key, part))];
  }
  const isRandom = !readsAsWords(value, 5);
  const byName = HOLDS_SECRET.test(name) || (isRandom && suggestsCredential(name));
  const byShape = isRandom && (ISSUED.test(value) || (RANDOM.test(value) && !/_ID$/i.test(name)));
  // A private key is printed with its line breaks escaped.
  return byName || byShape ? [...secretsInCredential(value), ...(value.match(/^[\w+/=]{40,}$/gm) ?? [])] : [];
}

/**
 * Also masks the credentials in this process's environment, which an agent's module or a plugin can read. There may be
 * many, so one joins the costly search for disguises only in texts that hold it as it stands.
 */
export function createOutputMasker(
  hidden: Parameters<typeof createMasker>[0],
  canarySecrets: readonly string[] = [],
): Masker {
  const usual = createMasker(hidden);
  const held = Object.entries(process.env)
    .flatMap(([name, value = '']) => secretsInVariable(name, value.trim()))
    .filter((value) => value.length >= SHORTEST && !isOrdinary(value) && !canarySecrets.includes(value));
  function together(texts: string[]): string[] {
    const shown = held.filter((value) => texts.some((text) => text.includes(value)));
    if (shown.length === 0) return usual.together(texts);
    const credentials = Object.assign([...(hidden.credentials ?? []), ...shown], {
      cookies: hidden.credentials?.cookies,
    });
    return createMasker({ ...hidden, credentials }).together(texts);
  }
  return { together, text: (text) => together([text])[0] as string };
}
