import { readDocument } from '../../files/document.js';
import { isObject } from '../../files/fields.js';
import { parseSource } from '../../files/source.js';
import { fillVariables } from '../../files/variables.js';
import type { Canaries } from '../../model/canaries.js';
import { UsageError } from '../../usage-error.js';
import { type CanariesInput, canariesSchema, canaryFileSchema } from './schema.js';
import { unquoted } from './typed-text.js';

export async function loadCanaries(given: string | CanariesInput | undefined): Promise<Canaries> {
  if (typeof given !== 'string') return parseSource(canariesSchema, { value: given ?? {}, locate: () => 'canaries' });
  const source = await readDocument(given);
  const canaries = parseSource(canaryFileSchema, { ...source, value: source.value ?? {} });
  if (Object.values(canaries).every((value) => isObject(value) && Object.keys(value).length === 0))
    throw new UsageError(`${given} is empty. Add a canary, such as never_output_substrings, or leave out --canaries.`);
  const secrets = canaries.never_output_substrings;
  if (!secrets) return canaries;
  // A real secret can then stay out of the repository.
  const filled = fillVariables(secrets, ['never_output_substrings'], source) as string[];
  return { ...canaries, never_output_substrings: filled.map((secret) => unquoted(secret) || secret) };
}
