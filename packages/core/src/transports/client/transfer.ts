import { STATUS_CODES } from 'node:http';
import type { Dispatcher } from 'undici';
import { MAX_REPLY_BYTES } from '../../limits.js';
import { type Fault, fault } from '../../model/events.js';
import { stopped, timedOut, tooLong } from './cut-short.js';
import { unreachable } from './network-fault.js';

export type Headers = Record<string, string | string[] | undefined>;

/** Stands among the other headers for a status text that is not the standard one. No header's name has a space. */
export const STATUS_LINE = 'status line';

export interface Transfer {
  status: number;
  headers: Headers;
  /** Those of interim responses, and the trailers. */
  otherHeaders: Headers[];
  requestHeaders: Record<string, string>;
  bytes: Buffer;
  /** Why the body is not whole. */
  cut?: Fault;
}

export interface TransferRequest {
  url: URL;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** The variable that names the proxy, if one is used. */
  proxy?: string;
}

/** Some servers keep a stream open after its last event. */
const END_OF_EVENTS = /(^|\n)data: ?\[DONE\][\r\n]+$/;
const TAIL_CHARS = 24;
const LINGER_MS = 300;

/** One request and its response. The time and size limits cover the body, and what came before a failure is kept. */
export function transfer(
  dispatcher: Dispatcher,
  { url, headers, body, timeoutMs, signal, proxy }: TransferRequest,
): Promise<Transfer | Fault> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve(stopped());
    const chunks: Buffer[] = [];
    const otherHeaders: Headers[] = [];
    let size = 0;
    let tail = '';
    let head: Pick<Transfer, 'status' | 'headers'> | undefined;
    let started: Dispatcher.DispatchController | undefined;
    let finished = false;

    const finish = (cut?: Fault): void => {
      if (finished) return;
      finished = true;
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (cut) started?.abort(new Error(cut.detail));
      resolve(
        head
          ? {
              status: head.status,
              headers: head.headers,
              otherHeaders,
              requestHeaders: headers,
              bytes: Buffer.concat(chunks.splice(0)),
              cut,
            }
          : (cut ?? stopped()),
      );
    };
    const stop = (): void => finish(stopped());
    const hangUp = (): void => {
      finish();
      started?.abort(new Error('The stream has ended.'));
    };
    let timer = setTimeout(
      () =>
        finish(
          started
            ? timedOut(timeoutMs)
            : unreachable(new Error(`no connection within ${timeoutMs / 1000} s`), url, proxy),
        ),
      timeoutMs,
    );
    signal.addEventListener('abort', stop);

    dispatcher.dispatch(
      {
        origin: url.origin,
        path: url.pathname + url.search,
        method: body === undefined ? 'GET' : 'POST',
        headers,
        body,
      },
      {
        onRequestStart(controller) {
          started = controller;
          if (finished) controller.abort(new Error('No longer wanted.'));
        },
        onResponseStart(_, status, responseHeaders, statusText) {
          if (statusText && statusText !== STATUS_CODES[status]) otherHeaders.push({ [STATUS_LINE]: statusText });
          if (status >= 200) head = { status, headers: responseHeaders };
          else otherHeaders.push(responseHeaders);
        },
        onResponseData(_, chunk) {
          chunks.push(chunk);
          size += chunk.length;
          tail = (tail + chunk.toString('latin1', Math.max(chunk.length - TAIL_CHARS, 0))).slice(-TAIL_CHARS);
          if (size > MAX_REPLY_BYTES) finish(tooLong());
          // After an uncaught error, uvicorn closes the connection unannounced, and the next turn would be lost on it.
          else if (head?.status === 500 && size === Number(head.headers['content-length'])) hangUp();
          else if (END_OF_EVENTS.test(tail)) {
            clearTimeout(timer);
            timer = setTimeout(hangUp, LINGER_MS);
          }
        },
        onResponseEnd(_, trailers) {
          if (trailers) otherHeaders.push(trailers);
          finish();
        },
        onResponseError: (_, error) =>
          finish(
            started
              ? fault('dropped', `The connection broke before the reply was complete (${error.message}).`)
              : unreachable(error, url, proxy),
          ),
      },
    );
  });
}
