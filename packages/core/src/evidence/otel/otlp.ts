import protobuf from 'protobufjs';
import { z } from 'zod';
import { nestsTooDeep } from '../../limits.js';

export interface Span {
  traceId: string;
  id: string;
  /** Empty for a span that has no parent. */
  parent: string;
  name: string;
  /** In milliseconds since 1970, on the agent's clock. */
  start: number;
  end: number;
  attributes: Record<string, unknown>;
  error?: string;
}

/** The fields of opentelemetry/proto/trace/v1 that are read here. A decoder skips the others. */
const EXPORT_REQUEST = protobuf
  .parse(`
    syntax = "proto3";
    message Request { repeated ResourceSpans resource_spans = 1; }
    message ResourceSpans { repeated ScopeSpans scope_spans = 2; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
      fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
      repeated KeyValue attributes = 9; Status status = 15;
    }
    message Status { string message = 2; int32 code = 3; }
    message KeyValue { string key = 1; AnyValue value = 2; }
    message ArrayValue { repeated AnyValue values = 1; }
    message KeyValueList { repeated KeyValue values = 1; }
    message AnyValue {
      oneof value {
        string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
        ArrayValue array_value = 5; KeyValueList kvlist_value = 6;
      }
    }`)
  .root.lookupType('Request');

const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const numeric = z.union([z.number(), z.nan(), z.string()]).transform(Number);

const anyValue: z.ZodType<unknown> = z.lazy(() =>
  z
    .object({
      stringValue: z.string(),
      boolValue: z.boolean(),
      intValue: numeric,
      doubleValue: numeric.nullable(),
      arrayValue: z.object({ values: listOf(anyValue) }).transform(({ values }) => values),
      kvlistValue: z.object({ values: keyValues }).transform(({ values }) => values),
    })
    .partial()
    .nullish()
    .transform((wrapped) => Object.values(wrapped ?? {})[0]),
);

const keyValues = listOf(z.object({ key: z.string().default(''), value: anyValue.optional() })).transform(
  (pairs): Record<string, unknown> => Object.fromEntries(pairs.map(({ key, value }) => [key, value])),
);

/** OTLP's JSON has ids in hex, and protobuf's own JSON in base64, which is padded at these lengths. */
const id = z
  .string()
  .transform((text) => (text.endsWith('=') ? Buffer.from(text, 'base64').toString('hex') : text.toLowerCase()));

const milliseconds = numeric.default(0).transform((nanoseconds) => nanoseconds / 1e6 || 0);

const span = z
  .object({
    traceId: id,
    spanId: id,
    parentSpanId: id.nullish(),
    name: z.string().default(''),
    startTimeUnixNano: milliseconds,
    endTimeUnixNano: milliseconds,
    attributes: keyValues,
    status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
  })
  .transform(
    ({ status, ...given }): Span => ({
      traceId: given.traceId,
      id: given.spanId,
      parent: given.parentSpanId ?? '',
      name: given.name,
      start: given.startTimeUnixNano,
      end: given.endTimeUnixNano,
      attributes: given.attributes,
      error: /^(2|STATUS_CODE_ERROR)$/.test(String(status?.code)) ? status?.message || 'The call failed.' : undefined,
    }),
  );

const request = z.object({
  resourceSpans: listOf(z.object({ scopeSpans: listOf(z.object({ spans: listOf(span) })) })),
});

/** The spans of one export. Throws if any of it cannot be read. */
export function decodeSpans(body: Buffer, isJson: boolean): Span[] {
  const given: unknown = isJson
    ? JSON.parse(body.toString())
    : EXPORT_REQUEST.toObject(EXPORT_REQUEST.decode(body), { longs: String, bytes: String, json: true });
  if (nestsTooDeep(given)) throw new Error('The export nests too deeply.');
  return request.parse(given).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
}
