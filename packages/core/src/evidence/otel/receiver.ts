import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { systemCause } from '../../files/read.js';
import { MEBIBYTE } from '../../limits.js';
import { UsageError } from '../../usage-error.js';
import { decoded, MAX_MODEL_BYTES, readWhole, TooLarge } from '../gateway/relay.js';
import { isFromAPage } from '../gateway/server.js';
import { decodeSpans, type Span } from './otlp.js';

export interface SpanListener {
  receive(spans: Span[]): void;
  /** An export was turned away, and its spans are gone. */
  lose(why: string): void;
}

export interface Receiver {
  origin: string;
  close(): Promise<void>;
}

/** One variable points all of an agent's signals here. Turning these away would only fill its log. */
const OTHER_SIGNALS = /\/v1\/(metrics|logs)\/?(\?|$)/;

/** Takes OTLP over HTTP, on loopback. */
export async function serveReceiver(port: number, { receive, lose }: SpanListener): Promise<Receiver> {
  async function statusFor(request: IncomingMessage, isJson: boolean): Promise<number> {
    const { method, url = '', headers } = request;
    if (isFromAPage(headers)) return 403;
    if (method !== 'POST') return 405;
    if (OTHER_SIGNALS.test(url)) return 200;
    try {
      const sent = await readWhole(request.iterator({ destroyOnReturn: false }));
      receive(decodeSpans(await readWhole(decoded(Readable.from([sent]), headers)), isJson));
      return 200;
    } catch (error) {
      const isTooLarge = error instanceof TooLarge;
      lose(
        isTooLarge
          ? `An export of spans was over the limit of ${MAX_MODEL_BYTES / MEBIBYTE} MB. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.`
          : 'An export of spans could not be read as OTLP, in protobuf or JSON.',
      );
      return isTooLarge ? 413 : 400;
    }
  }

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const isJson = /json/i.test(request.headers['content-type'] ?? '');
    const status = await statusFor(request, isJson);
    request.resume();
    // In either encoding, the answer is an empty message.
    response.writeHead(status, { 'content-type': isJson ? 'application/json' : 'application/x-protobuf' });
    response.end(isJson ? '{}' : '');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new UsageError(
      `Spans cannot be received on port ${port}: ${systemCause(error)}. Choose another --otel-port.`,
    );
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
