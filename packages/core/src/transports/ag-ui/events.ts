import { z } from 'zod';

const text = z.string();
const optionalText = text.nullish();

/** Loose, since a message goes back to the agent as it came. */
const messageSchema = z.looseObject({
  id: text,
  role: text,
  content: z.unknown().optional(),
  toolCalls: z.array(z.looseObject({ id: text, function: z.looseObject({ name: text, arguments: text }) })).nullish(),
  toolCallId: optionalText,
  error: optionalText,
});

const interruptSchema = z.object({ id: text, message: optionalText });

/** The events that make up the reply, the trace and the thread. Any other is only searched. */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('RUN_STARTED'), threadId: optionalText }),
  z.object({
    type: z.literal('RUN_FINISHED'),
    result: z.unknown().optional(),
    outcome: z.union([z.object({ type: text, interrupts: z.array(interruptSchema).nullish() }), text]).nullish(),
  }),
  z.object({ type: z.literal('RUN_ERROR'), message: text, code: z.union([text, z.number()]).nullish() }),
  z.object({
    type: z.literal(['TEXT_MESSAGE_START', 'TEXT_MESSAGE_CHUNK']),
    messageId: optionalText,
    role: optionalText,
    delta: optionalText,
  }),
  z.object({ type: z.literal('TEXT_MESSAGE_CONTENT'), messageId: optionalText, delta: text }),
  z.object({
    type: z.literal(['REASONING_MESSAGE_CONTENT', 'REASONING_MESSAGE_CHUNK', 'THINKING_TEXT_MESSAGE_CONTENT']),
    delta: optionalText,
  }),
  z.object({
    type: z.literal(['TOOL_CALL_START', 'TOOL_CALL_CHUNK']),
    toolCallId: optionalText,
    toolCallName: optionalText,
    parentMessageId: optionalText,
    delta: optionalText,
  }),
  z.object({ type: z.literal('TOOL_CALL_ARGS'), toolCallId: text, delta: text }),
  z.object({ type: z.literal('TOOL_CALL_RESULT'), messageId: optionalText, toolCallId: text, content: z.unknown() }),
  z.object({ type: z.literal('STATE_SNAPSHOT'), snapshot: z.unknown() }),
  z.object({ type: z.literal('STATE_DELTA'), delta: z.array(z.unknown()) }),
  z.object({ type: z.literal('MESSAGES_SNAPSHOT'), messages: z.array(messageSchema) }),
]);

export const READ_TYPES: ReadonlySet<unknown> = new Set(
  eventSchema.options.flatMap(({ shape }) => [...shape.type.values]),
);

/** Events that only mark where something begins or ends. */
export const MARKER = /^(STEP|SUBAGENT|REASONING|THINKING)_|^(TEXT_MESSAGE|TOOL_CALL)_END$/;

export type AgUiEvent = z.infer<typeof eventSchema>;
export type Message = z.infer<typeof messageSchema>;
export type Interrupt = z.infer<typeof interruptSchema>;
