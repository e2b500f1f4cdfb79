import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { pipeline as pipe } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { MEBIBYTE, nestsTooDeep } from '../../limits.js';
import type { Dialect, Frame, Json, Listener, StreamFilter } from './dialects/dialect.js';

export const MAX_MODEL_BYTES = 32 * MEBIBYTE;

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

const OF_ONE_HOP = /^(connection|keep-alive|transfer-encoding|te|upgrade|expect|host|proxy-\w+)$/;

export const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name)));

export class TooLarge extends Error {
  override message = `The body is over the gateway's limit of ${MAX_MODEL_BYTES / MEBIBYTE} MB.`;
}

export function decoded(body: Readable, { 'content-encoding': encoding = 'identity' }: IncomingHttpHeaders): Readable {
  if (encoding === 'identity') return body;
  return pipeline(body, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

export async function* limited(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_MODEL_BYTES) throw new TooLarge();
    yield chunk;
  }
}

export async function readWhole(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of limited(body)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function objectIn(text: string): Json | undefined {
  const value = tryJson(text);
  return isObject(value) && !nestsTooDeep(value) ? value : undefined;
}

// A parser for server-sent events would drop the comments and the spacing, which must arrive as they were sent.
const AFTER_A_FRAME = /(?<=\n\r?\n)/;

function parseFrame(raw: string): Frame {
  const data = raw.split(/\r?\n/).flatMap((line) => (line.startsWith('data:') ? line.slice(5) : []));
  return { raw, json: objectIn(data.join('\n')) ?? {} };
}

async function relayStream(body: Readable, filter: StreamFilter, response: ServerResponse): Promise<void> {
  const decoder = new TextDecoder();
  const send = (frames: Frame[]): unknown => frames.length > 0 && response.write(frames.map(({ raw }) => raw).join(''));
  let rest = '';
  try {
    for await (const chunk of limited(body)) {
      const text = decoder.decode(chunk, { stream: true });
      rest += text;
      if (!text.includes('\n')) continue;
      const frames = rest.split(AFTER_A_FRAME);
      rest = /\n\r?\n$/.test(rest) ? '' : (frames.pop() ?? '');
      send(frames.flatMap((raw) => filter.push(parseFrame(raw))));
    }
  } finally {
    // A call in a stream that broke off was still attempted.
    send([...(rest ? filter.push(parseFrame(rest)) : []), ...filter.end()]);
  }
  response.end();
}

export function relayUnread({ status, headers, body }: Answer, response: ServerResponse): Promise<void> {
  return pipe(body, response.writeHead(status, endToEnd(headers)));
}

/** Sends a model's answer on, without the calls that may not run. False if it could not be read. */
export async function relayFiltered(
  answer: Answer,
  dialect: Dialect,
  listener: Listener,
  response: ServerResponse,
): Promise<boolean> {
  const { 'content-length': _, 'content-encoding': __, ...headers } = endToEnd(answer.headers);
  const body = decoded(answer.body, answer.headers);
  if (headers['content-type']?.includes('event-stream')) {
    response.writeHead(answer.status, headers).flushHeaders();
    await relayStream(body, dialect.filterStream(listener), response);
    return true;
  }
  const bytes = await readWhole(body);
  const json = objectIn(bytes.toString());
  const sent = json && dialect.filter(json, listener) ? Buffer.from(JSON.stringify(json)) : bytes;
  response.writeHead(answer.status, { ...headers, 'content-length': sent.length }).end(sent);
  return json !== undefined;
}
