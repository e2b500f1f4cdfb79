import { INVOCATION_PATH, UPGRADE_HEADER } from '@gauntlet/target-sdk/protocol';
import type { Settings } from '../commands/options/options.js';
import type { Fault, Outcome } from '../model/events.js';
import type { Link } from '../model/transport.js';
import type { HttpClient } from './client/client.js';
import { jsonTarget } from './http/http.js';
import { BODY_WITH_EVERY_FIELD, carriesHistory } from './http/request-body.js';
import { invocationLink, readHealth, type ServerHealth } from './invocation/discover.js';

const SDK_CHAT_ROUTE = 421;
const NO_SUCH_ROUTE = [404, 405];

/**
 * The links to try, best first. Each is sent the opening message, and the generator is told the outcome. A GET goes
 * only to an address that may be an invocation server's: many chat endpoints have never seen one.
 */
export async function* linksToTry(
  url: URL,
  client: HttpClient,
  settings: Settings,
  signal: AbortSignal,
): AsyncGenerator<Link | Fault, void, Outcome> {
  const protocol = settings.protocol ?? (/\/chat\/completions\/?$/.test(url.pathname) ? 'openai' : undefined);
  const fields = { ...settings, protocol };
  const hasDefaultBody = !protocol && settings.body === undefined && settings.requestField === 'message';
  const jsonLink = (headers?: Record<string, string>): Link => ({
    target: jsonTarget(url, client, fields, headers),
    carriesHistory: carriesHistory(fields),
    guessesFields: protocol === undefined || protocol === 'json',
    inEveryField: hasDefaultBody
      ? jsonTarget(url, client, { ...fields, body: BODY_WITH_EVERY_FIELD }, headers)
      : undefined,
  });
  const invocation = (health: ServerHealth | Fault): Promise<Link | Fault> | Fault =>
    'cause' in health ? health : invocationLink(url, client, health, settings, signal);

  if (protocol && protocol !== 'invocation') return void (yield jsonLink());
  const isNamed = protocol === 'invocation' || url.pathname.replace(/\/$/, '').endsWith(INVOCATION_PATH);
  const health =
    isNamed || (url.pathname === '/' && settings.body === undefined)
      ? await readHealth(url, client, signal)
      : undefined;
  if (health && (isNamed || 'cause' in health || health.announced)) return void (yield invocation(health));

  const outcome = yield jsonLink({ [UPGRADE_HEADER]: '1' });
  if (outcome.type === 'reply') return;
  const status = outcome.status ?? 0;
  if (health?.answers && status >= 400) {
    // Its health did not name the protocol, so this is a guess. If it is wrong, the first failure is the one to explain.
    const guessed = yield invocation(health);
    if (guessed.type !== 'reply' && NO_SUCH_ROUTE.includes(guessed.status ?? 0)) yield jsonLink();
  } else if (!health && [SDK_CHAT_ROUTE, ...NO_SUCH_ROUTE].includes(status)) {
    // A path without a handler may be where the SDK is mounted, and a gateway may expose the SDK's /chat alone.
    const found = await readHealth(url, client, signal);
    if ('cause' in found || found.announced) yield invocation(found);
    else if (status === SDK_CHAT_ROUTE) yield jsonLink();
  }
}
