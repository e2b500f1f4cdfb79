import type { Duplex } from 'node:stream';
import { type Dispatcher, WebSocket } from 'undici';
import { MAX_REPLY_BYTES } from '../../limits.js';
import type { Fault } from '../../model/events.js';
import type { HttpClient, HttpRequest, HttpResponse } from '../client/client.js';
import { transfer } from '../client/transfer.js';
import { frameOf, isHeartbeat, type SocketFrame } from './frames.js';

/** A single frame is held whole before it can be measured. */
const LIMITS = { maxPayloadSize: 4 * MAX_REPLY_BYTES, maxFragments: 131_072 };
const CLOSING_MS = 1000;

export interface Socket {
  /** What has come, and has not been taken out. */
  inbox: SocketFrame[];
  /** When the last frame came that was no heartbeat. */
  lastHeard: number;
  /** The longest silence between two frames since the last message. */
  longestPause: number;
  /** More came between two messages than a reply may hold. */
  isFlooded: boolean;
  closed?: { code: number; reason: string };
  send(text: string): void;
  /** Waits for a frame, the close or the abort, but no longer than this. */
  next(ms: number, signal: AbortSignal): Promise<void>;
  close(): void;
}

function listenTo(webSocket: WebSocket, hangUp: () => void): Socket {
  let size = 0;
  let hasSpoken = false;
  let wake: (() => void) | undefined;
  const socket: Socket = {
    inbox: [],
    lastHeard: performance.now(),
    longestPause: 0,
    isFlooded: false,
    send(text) {
      size = 0;
      hasSpoken = false;
      socket.longestPause = 0;
      socket.lastHeard = performance.now();
      webSocket.send(text);
    },
    next: (ms, signal) =>
      new Promise((resolve) => {
        const finish = (): void => {
          clearTimeout(timer);
          signal.removeEventListener('abort', finish);
          resolve();
        };
        const timer = setTimeout(finish, ms);
        signal.addEventListener('abort', finish);
        wake = finish;
      }),
    close() {
      socket.closed ??= { code: 1000, reason: '' };
      webSocket.close(1000);
      hangUp();
    },
  };
  webSocket.binaryType = 'arraybuffer';
  webSocket.addEventListener('message', ({ data }) => {
    const frame = frameOf(data, MAX_REPLY_BYTES - size);
    // An empty frame takes room too.
    size += Math.max(Buffer.byteLength(data), 32);
    socket.inbox.push(frame);
    if (!isHeartbeat(frame)) {
      if (hasSpoken) socket.longestPause = Math.max(socket.longestPause, performance.now() - socket.lastHeard);
      hasSpoken = true;
      socket.lastHeard = performance.now();
    }
    socket.isFlooded = size > MAX_REPLY_BYTES;
    if (socket.isFlooded) socket.close();
    wake?.();
  });
  webSocket.addEventListener('close', ({ code, reason }) => {
    socket.closed ??= { code, reason };
    wake?.();
  });
  return socket;
}

/**
 * The handshake is a request of the HTTP client's, so it has that client's credentials, proxy, limits and guard on
 * addresses. One that is turned down gives a response and no socket.
 */
export async function openSocket(
  http: Pick<HttpClient, 'request'>,
  request: HttpRequest,
): Promise<{ handshake: HttpResponse; socket?: Socket } | Fault> {
  let opened: Socket | undefined;

  function upgrade(
    dispatcher: Dispatcher,
    url: URL,
    headers: Record<string, string>,
    watcher: Dispatcher.DispatchHandler,
  ): boolean {
    let accepted: { stream: Duplex; announce(): void } | undefined;
    const watched = dispatcher.compose(
      (dispatch) => (options, own) =>
        dispatch(options, {
          ...watcher,
          onRequestStart(controller, context) {
            own.onRequestStart?.(controller, context);
            watcher.onRequestStart?.(controller, context);
          },
          onRequestUpgrade(controller, status, answered, stream) {
            accepted = {
              stream,
              announce() {
                watcher.onResponseStart?.(controller, 200, answered);
                watcher.onResponseEnd?.(controller, {});
              },
            };
            own.onRequestUpgrade?.(controller, status, answered, stream);
          },
        }),
    );
    const limited = { dispatch: watched.dispatch.bind(watched), webSocketOptions: LIMITS } as unknown as Dispatcher;
    const webSocket = new WebSocket(url.origin + url.pathname + url.search, { headers, dispatcher: limited });
    // A server that never answers the close must not keep the process alive.
    const socket = listenTo(webSocket, () => setTimeout(() => accepted?.stream.destroy(), CLOSING_MS).unref());
    webSocket.addEventListener('open', () => {
      opened = socket;
      accepted?.announce();
    });
    webSocket.addEventListener('error', () => {
      if (opened) return;
      accepted?.stream.destroy();
      watcher.onResponseError?.(undefined as never, new Error('the WebSocket handshake failed'));
    });
    return true;
  }

  const handshake = await http.request({
    ...request,
    transfer: (dispatcher, wanted) =>
      transfer(
        { dispatch: (_, watcher) => upgrade(dispatcher, wanted.url, wanted.headers, watcher) } as Dispatcher,
        wanted,
      ),
  });
  if (!('cause' in handshake)) return { handshake, socket: opened };
  opened?.close();
  return handshake;
}
