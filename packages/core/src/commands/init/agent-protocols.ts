import { readPath } from '../../files/path.js';
import type { Attempt, GuessedFields } from './find-fields.js';

/** With these, the server did not get as far as reading the request. */
const UNHEARD = ['unreachable', 'unauthorized', 'rate_limited', 'timeout', 'capped', 'stopped'];

const NO_SUCH_ROUTE: unknown[] = [404, 405];

/** The server speaks the protocol, and its agent failed. That failure is the one to explain. */
const AGENT_FAILED = /^The (A2A task|AG-UI run) ended|^The A2A server .* -32603/;

/** The protocols of which a server might have answered plain JSON in this way. */
function suspectedAfter({ outcome, json }: Attempt): string[] {
  if (readPath(json, 'jsonrpc') !== undefined) return ['a2a'];
  if (outcome.type === 'reply') return outcome.source === 'a stream' ? ['ag-ui'] : [];
  // A2A begins with a GET, which a chat endpoint may never have seen.
  if (NO_SUCH_ROUTE.includes(outcome.status)) return ['a2a'];
  return outcome.type === 'fault' && UNHEARD.includes(outcome.cause) ? [] : ['ag-ui'];
}

/** Both protocols are read strictly, so a reply over one of them proves it. */
export async function findAgentProtocol(
  plain: Attempt,
  attempt: (guess: GuessedFields) => Promise<Attempt>,
): Promise<Attempt | undefined> {
  for (const protocol of suspectedAfter(plain)) {
    const tried = await attempt({ protocol });
    const { outcome } = tried;
    if (outcome.type === 'reply' || (outcome.type === 'fault' && AGENT_FAILED.test(outcome.detail))) return tried;
  }
  return undefined;
}
