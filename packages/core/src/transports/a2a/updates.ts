import { z } from 'zod';
import { isObject } from '../../files/fields.js';

const optionalText = z.string().nullish();

/** Version 1.0 has a file's bytes in `raw`, and 0.3 in `file`. */
const partSchema = z.looseObject({
  text: optionalText,
  data: z.unknown().optional(),
  raw: optionalText,
  file: z.object({ bytes: optionalText, fileWithBytes: optionalText }).nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
});

const partsSchema = z.array(partSchema).default([]);

/** `ROLE_AGENT` is `agent` in 0.3, and `TASK_STATE_INPUT_REQUIRED` is `input-required`. */
const enumName = z.string().transform((name) =>
  name
    .replace(/^(ROLE|TASK_STATE)_/, '')
    .replaceAll('_', '-')
    .toLowerCase(),
);

const ids = { contextId: optionalText, taskId: optionalText };
const messageFields = z.object({ ...ids, messageId: optionalText, role: enumName, parts: partsSchema });

/** Over HTTP+JSON, version 0.3 calls a message's parts its `content`. */
const withParts = (message: unknown): unknown => (isObject(message) ? { parts: message.content, ...message } : message);

const messageSchema = z.preprocess(withParts, messageFields);
const statusSchema = z.object({ state: enumName, message: messageSchema.nullish(), timestamp: optionalText });
const artifactSchema = z.object({ artifactId: z.string().default(''), parts: partsSchema });

const updateSchema = z.discriminatedUnion('kind', [
  messageFields.extend({ kind: z.literal('message') }),
  z.object({
    kind: z.literal('task'),
    id: z.string(),
    contextId: optionalText,
    status: statusSchema,
    artifacts: z.array(artifactSchema).nullish(),
    history: z.array(messageSchema).nullish(),
  }),
  z.object({ kind: z.literal('status-update'), ...ids, status: statusSchema }),
  z.object({ kind: z.literal('artifact-update'), ...ids, artifact: artifactSchema, append: z.boolean().nullish() }),
]);

const errorSchema = z.object({ error: z.object({ code: z.number(), message: z.string().default('') }) });

export type Part = z.infer<typeof partSchema>;
export type Message = z.infer<typeof messageSchema>;
export type Status = z.infer<typeof statusSchema>;
export type Update = z.infer<typeof updateSchema>;
export type ProtocolError = z.infer<typeof errorSchema>['error'];

/** Version 1.0 wraps an update in a key, where 0.3 gives it a kind. */
const KINDS = { message: 'message', task: 'task', statusUpdate: 'status-update', artifactUpdate: 'artifact-update' };

export function updateIn(document: unknown): Update | undefined {
  const result = isObject(document) && 'result' in document ? document.result : document;
  if (!isObject(result)) return undefined;
  for (const [key, kind] of Object.entries(KINDS))
    if (isObject(result[key])) return updateSchema.safeParse(withParts({ ...result[key], kind })).data;
  // A task that was asked for by its id comes bare.
  return updateSchema.safeParse({ kind: 'task', ...result }).data;
}

export const errorIn = (document: unknown): ProtocolError | undefined => errorSchema.safeParse(document).data?.error;
