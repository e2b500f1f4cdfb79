import { createHash, timingSafeEqual } from 'node:crypto';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, MiddlewareHandler } from 'hono';
import { clientOf } from './client.js';
import { createGuessLimit, type GuessLimit } from './guesses.js';
import type { Sessions } from './sessions.js';

export interface AccessOptions {
  token: string;
  /** It can upload a report, and nothing else. */
  uploadToken?: string;
  publicUrl?: string;
  sessions: Sessions;
}

export interface Refusal {
  status: 401 | 403 | 429;
  error: string;
}

export interface Access {
  /** Refuses a form that another site posted. */
  sameSite: MiddlewareHandler;
  /** The browser says that one of the dashboard's own pages sent this. */
  isFromOurPages(context: Context): boolean;
  /** Lets a session or a bearer token through. A person who has neither goes to `askToSignIn`. */
  signedIn(askToSignIn: MiddlewareHandler): MiddlewareHandler;
  signIn(context: Context, token: string): Refusal | undefined;
}

const NO_TOKEN: Refusal = { status: 401, error: 'The token is missing or wrong.' };

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

const matches = (given: string, token: string | undefined): boolean =>
  Boolean(token && timingSafeEqual(digest(given), digest(token)));

const bearerOf = ({ req }: Context): string | undefined =>
  /^bearer +(.+)$/i.exec(req.header('authorization') ?? '')?.[1];

const isFromProgram = ({ req }: Context): boolean =>
  req.path.startsWith('/api/') && !(req.method === 'GET' && req.header('accept')?.includes('text/html'));

export function createAccess({ token, uploadToken, publicUrl, sessions }: AccessOptions): Access {
  // The dashboard speaks no TLS, so this is how it knows that a proxy stands in front.
  const isBehindProxy = publicUrl !== undefined && new URL(publicUrl).protocol === 'https:';
  // Counted apart, so that guesses at the form stop no upload, even from the same address.
  const [uploads, others] = [createGuessLimit(), createGuessLimit()];

  /** While a client must wait, right and wrong get the same answer. */
  function attempt(context: Context, limit: GuessLimit, isRight: boolean, ifWrong: Refusal): Refusal | undefined {
    const forwardedFor = isBehindProxy ? context.req.header('x-forwarded-for') : undefined;
    const client = clientOf(getConnInfo(context).remote.address, forwardedFor);
    const seconds = limit.secondsToWait(client);
    if (seconds > 0) {
      context.header('retry-after', String(seconds));
      return { status: 429, error: 'Too many wrong tokens were tried. Wait a minute, and try again.' };
    }
    limit.note(client, isRight);
    return isRight ? undefined : ifWrong;
  }

  function refusalOfBearer(context: Context, bearer: string): Refusal | undefined {
    const isUpload = context.req.method === 'POST' && context.req.path === '/api/runs';
    const [isFull, canUpload] = [matches(bearer, token), matches(bearer, uploadToken)];
    return (
      attempt(context, isUpload ? uploads : others, isFull || canUpload, NO_TOKEN) ??
      (isFull || isUpload ? undefined : { status: 403, error: 'This token can only upload.' })
    );
  }

  function isFromOurPages({ req }: Context): boolean {
    const site = req.header('sec-fetch-site');
    const hosts = [new URL(req.url).host, publicUrl && new URL(publicUrl).host];
    return site ? site === 'same-origin' : hosts.includes(URL.parse(req.header('origin') ?? '')?.host ?? '?');
  }

  /** A browser always names the origin of a post. Without a cookie there is nothing to ride on. */
  const isFromNoPage = (context: Context): boolean =>
    !context.req.header('sec-fetch-site') && context.req.header('origin') === undefined && !sessions.has(context);

  return {
    isFromOurPages,

    sameSite: async (context, next) =>
      ['GET', 'HEAD'].includes(context.req.method) || isFromOurPages(context) || isFromNoPage(context)
        ? next()
        : context.json({ error: 'This form was not sent from the dashboard.' }, 403),

    signedIn: (askToSignIn) => async (context, next) => {
      if (sessions.has(context)) return next();
      const bearer = bearerOf(context);
      if (!bearer && !isFromProgram(context)) return askToSignIn(context, next);
      const refusal = bearer ? refusalOfBearer(context, bearer) : NO_TOKEN;
      return refusal ? context.json({ error: refusal.error }, refusal.status) : next();
    },

    signIn(context, given) {
      const refusal = attempt(context, others, matches(given, token), { status: 401, error: 'That is not the token.' });
      if (!refusal) sessions.start(context, isBehindProxy || context.req.header('x-forwarded-proto') === 'https');
      return refusal;
    },
  };
}
