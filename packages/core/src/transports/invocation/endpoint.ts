import type { HttpClient } from '../client/client.js';
import type { Slots } from './slots.js';

/** A server that speaks `target-invocation-v1`. */
export interface Endpoint {
  client: HttpClient;
  slots: Slots;
  /** The URL of one of the protocol's paths, under the server's mount point. */
  route(path: string): URL;
  invocationUrl: URL;
  evidenceLevel?: string;
}
