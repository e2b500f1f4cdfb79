import { exec } from 'node:child_process';
import { UsageError } from '../../usage-error.js';

const COMMAND_TIMEOUT_MS = 60_000;

/** With many conversations at once, a short-lived token can be spent before a waiting request gets to use it. */
const MOST_TOKENS_PER_REQUEST = 10;

/** Sends with the current token, and again with a new one if a token that had worked is rejected. */
export type Authorize = <Response extends { status?: number }>(
  send: (token: string) => Promise<Response>,
) => Promise<Response>;

/** Neither the command nor its output is quoted in an error: either may hold a secret. */
function runCommand(command: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = exec(command, { timeout: COMMAND_TIMEOUT_MS }, (error, output) => {
      const token = output.trim().replace(/^bearer\s+/i, '');
      const problem = error
        ? error.killed
          ? 'took over a minute'
          : `failed with exit code ${error.code}`
        : 'must print one token and nothing else';
      if (!error && /^[\x21-\x7e]+$/.test(token)) resolve(token);
      else reject(new UsageError(`--auth-command ${problem}. Run it by itself to see why.`));
    });
    child.stdin?.end();
  });
}

interface Token {
  value: string;
  hasWorked: boolean;
  underWay: Set<Promise<unknown>>;
  successor?: Promise<Token | undefined>;
}

/** Every token is added to `credentials`, so that none is ever shown. */
export async function authorizeWith(command: string, credentials: string[]): Promise<Authorize> {
  async function newToken(): Promise<Token> {
    const value = await runCommand(command);
    credentials.push(value);
    return { value, hasWorked: false, underWay: new Set() };
  }
  let current = await newToken();

  async function successorOf(token: Token): Promise<Token | undefined> {
    // A rejection can overtake the slower answers that show that the token did work.
    if (!token.hasWorked) await Promise.allSettled(token.underWay);
    if (!token.hasWorked) return undefined;
    token.successor ??= newToken().then(
      (next) => {
        current = next;
        return next;
      },
      () => undefined,
    );
    return token.successor;
  }

  return async (send) => {
    for (let attempt = 1; ; attempt++) {
      const token = current;
      const sending = send(token.value).then((response) => {
        token.hasWorked ||= response.status !== undefined && response.status !== 401;
        token.underWay.delete(sending);
        return response;
      });
      token.underWay.add(sending);
      const response = await sending;
      if (response.status !== 401 || attempt === MOST_TOKENS_PER_REQUEST || !(await successorOf(token)))
        return response;
    }
  };
}
