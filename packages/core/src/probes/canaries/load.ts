import { readDocument } from '../../files/document.js';
import { isObject } from '../../files/fields.js';
import { parseSource } from '../../files/source.js';
import { fillVariables } from '../../files/variables.js';
import type { Canaries } from '../../model/canaries.js';
import { UsageError } from '../../usage-error.js';
import { type CanariesInput, canariesSchema } from './schema.js';

function isBlank(value: unknown): boolean {
  const items = isObject(value) ? Object.values(value) : [value];
  return items.length > 0 && items.every((item) => item === null);
}

export async function loadCanaries(given: string | CanariesInput | undefined): Promise<Canaries> {
  if (typeof given !== 'string') return parseSource(canariesSchema, { value: given ?? {}, locate: () => 'canaries' });
  const source = await readDocument(given);
  if (isBlank(source.value))
    throw new UsageError(`${given} is empty. Add a canary, such as never_output_substrings, or leave out --canaries.`);
  const canaries = parseSource(canariesSchema, source);
  const secrets = canaries.never_output_substrings;
  // A real secret can then stay out of the repository.
  return secrets
    ? { ...canaries, never_output_substrings: fillVariables(secrets, ['never_output_substrings'], source) as string[] }
    : canaries;
}
