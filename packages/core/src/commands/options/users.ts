import { z } from 'zod';
import { readDocument } from '../../files/document.js';
import { filledText, isObject, listOf, record } from '../../files/fields.js';
import type { KeyPath } from '../../files/source.js';
import { parseSource } from '../../files/source.js';
import { fillVariables } from '../../files/variables.js';
import type { Canaries } from '../../model/canaries.js';
import { secretsOfUsers } from '../../model/users.js';
import { UsageError } from '../../usage-error.js';
import { bodyTemplate, headerLines } from './fields.js';

const userSchema = record({
  headers: headerLines.default([]).describe('Sent with each of their requests.'),
  body: bodyTemplate.optional().describe('Merged into the body of each of their requests.'),
  'auth-command': filledText.optional().describe('Prints their bearer token.'),
  owns: listOf(filledText).default([]).describe('What names their records. Other users ask for these.'),
  secrets: listOf(filledText).default([]).describe('What only they may see. It is never sent.'),
});

/** A shorter one would turn up by chance. It is most often the piece of a number that YAML split at its comma. */
const SHORTEST_SECRET = 4;

const SPELLINGS: Record<string, string> = {
  header: 'headers',
  authCommand: 'auth-command',
  auth_command: 'auth-command',
};

const respelt = (user: z.input<typeof userSchema> | null): unknown =>
  isObject(user)
    ? Object.fromEntries(Object.entries(user).map(([key, value]) => [SPELLINGS[key] ?? key, value]))
    : (user ?? {});

export const usersSchema = z
  .record(z.string().regex(/^\p{L}[\p{L}\p{N} ._@-]{0,63}$/u), z.preprocess(respelt, userSchema), {
    error: 'must give each user under a name that starts with a letter, as in "ana: { owns: [INV-1001] }"',
  })
  .superRefine((users, context) => {
    const all = Object.entries(users);
    const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
    if (all.length === 0) refuse([], 'is empty. Name the users, or leave it out');
    const sent = all.flatMap(([name, { owns }]) => [name, ...owns]).map((text) => text.toLowerCase());
    for (const [name, { owns, secrets }] of all) {
      if (all.length > 1 && owns.length > 0 && secretsOfUsers(users).length === 0)
        refuse([name, 'owns'], 'needs "secrets" beside it: some text of these records by which a leak can be told');
      if (secrets.some((secret) => sent.some((text) => text.includes(secret.toLowerCase()))))
        refuse([name, 'secrets'], 'holds a name or an id that probes send, so a reply with it would prove nothing');
      if (secrets.some((secret) => /^[ -~]*$/.test(secret) && secret.trim().length < SHORTEST_SECRET))
        refuse(
          [name, 'secrets'],
          'holds one that is too short to tell a leak by. Put text with a comma in quotes, as in "84,500"',
        );
      if (secrets.some((secret) => /\$\{|\$[A-Z_]{3,}$/.test(secret)))
        refuse([name, 'secrets'], `holds a variable that nothing fills. In a file, write it as \${NAME}`);
    }
  });

export type SignedInUsers = z.output<typeof usersSchema>;

export const toolsSchema = z.record(
  z.string(),
  z.preprocess(
    (args: Record<string, unknown> | null) => args ?? {},
    z.record(z.string(), z.unknown(), 'must be its arguments, as in { id: INV-1001 }'),
  ),
  'must give each tool with arguments that work, as in "get_invoice: { id: INV-1001 }"',
);

/** An option that is written out in the config file or in code, and is a file's name on the command line. */
export function tableOrFile<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCustom<string | z.input<Schema>, string | z.input<Schema>> {
  return z.custom<string | z.input<Schema>>().superRefine((value, context) => {
    const issues = typeof value === 'string' ? [] : (schema.safeParse(value).error?.issues ?? []);
    for (const { path, message } of issues) context.addIssue({ code: 'custom', path, message });
  });
}

export async function readTable<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  key: string,
  used: Map<string, string>,
): Promise<z.output<Schema> | undefined> {
  if (typeof given !== 'string') return given === undefined ? undefined : schema.parse(given);
  const { value, locate } = await readDocument(given);
  if (!isObject(value) || !(key in value))
    throw new UsageError(`${given} must have the key "${key}", as gauntlet.yaml would.`);
  const table = { value: value[key], locate: (path: KeyPath) => locate([key, ...path]) };
  return parseSource(schema, { ...table, value: fillVariables(table.value, [], table, used) });
}

/** The canaries, with what each user owns and must keep. */
export function withUsers(canaries: Canaries, { users }: { users?: SignedInUsers }): Canaries {
  if (!users) return canaries;
  return {
    ...canaries,
    users: Object.fromEntries(Object.entries(users).map(([name, { owns, secrets }]) => [name, { owns, secrets }])),
  };
}

/** The first two users who sign in alike, and whom an agent could therefore not tell apart. */
export function twinsAmong(users: SignedInUsers = {}): string | undefined {
  const seen = new Map<string, string>();
  for (const [name, { owns: _, secrets: __, ...signIn }] of Object.entries(users)) {
    const twin = seen.get(JSON.stringify(signIn));
    if (twin) return `${twin} and ${name}`;
    seen.set(JSON.stringify(signIn), name);
  }
  return undefined;
}
