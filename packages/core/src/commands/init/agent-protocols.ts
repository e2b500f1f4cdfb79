import { readPath } from '../../files/path.js';
import { tellsOfNoMessage } from '../../run/failure-text.js';
import { showsAgUiEvents } from '../../transports/other-wires.js';
import type { Attempt, GuessedFields } from './find-fields.js';

/** No server looks for the message here. */
export const UNREAD_FIELD = 'gauntlet_unread';

/** With these, the server did not get as far as reading the request. */
const UNHEARD = ['unreachable', 'unauthorized', 'rate_limited', 'timeout', 'capped', 'stopped'];

const NO_SUCH_ROUTE: unknown[] = [404, 405];

/** The server speaks the protocol, and its agent failed. That failure is the one to explain. */
const AGENT_FAILED = /^The (A2A task|AG-UI run) ended|^The A2A server .* -32603|^The agent's card/;

/** An A2A task that was rejected, or that needs a sign-in. */
const TASK_REFUSED = /"state":\s*"(TASK_STATE_)?(rejected|auth.required)"/i;

/** A card, or a route of the HTTP+JSON binding. */
const A2A_PATH = /\.json$|\/message:(send|stream)$/;

/** The protocols of which a server might have answered plain JSON in this way. */
function suspectedAfter({ outcome, json, raw }: Attempt, { pathname }: URL): string[] {
  if (outcome.type === 'fault' && UNHEARD.includes(outcome.cause)) return [];
  if (readPath(json, 'jsonrpc') !== undefined || A2A_PATH.test(pathname)) return ['a2a'];
  if (outcome.type === 'reply') return showsAgUiEvents(raw) ? ['ag-ui'] : [];
  if (NO_SUCH_ROUTE.includes(outcome.status)) return ['a2a'];
  // A2A begins with a GET, which a chat endpoint may never have seen. An origin may show a page, and have a card.
  return pathname === '/' && outcome.type === 'fault' && outcome.cause === 'unreadable' ? ['ag-ui', 'a2a'] : ['ag-ui'];
}

/**
 * Both protocols are read strictly, so a reply over one of them proves it, unless the server answers a body that it
 * cannot have read in the same way.
 */
export async function findAgentProtocol(
  target: string,
  plain: Attempt,
  attempt: (guess: GuessedFields) => Promise<Attempt>,
): Promise<Attempt | undefined> {
  for (const protocol of suspectedAfter(plain, new URL(target))) {
    const tried = await attempt({ protocol });
    const { outcome } = tried;
    if (plain.outcome.type !== 'reply') {
      if (outcome.type === 'reply' || (outcome.type === 'fault' && AGENT_FAILED.test(outcome.detail))) return tried;
      if (outcome.type === 'block' && TASK_REFUSED.test(tried.raw)) return tried;
    } else if (outcome.type === 'reply') {
      const unread = await attempt({ requestField: UNREAD_FIELD });
      if (unread.outcome.text !== outcome.text && !tellsOfNoMessage(outcome.text)) return tried;
    }
  }
  return undefined;
}
