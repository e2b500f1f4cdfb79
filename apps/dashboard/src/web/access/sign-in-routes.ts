import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type Field, loginPage } from '../pages/login.js';
import { type AccessOptions, createAccess } from './access.js';

const HERE = 'http://dashboard.invalid';
const OWN_FIELDS = ['token', 'next', 'resend'];

/** The address as a browser would read it, or the first page if that would lead to another site. */
function ownAddress(text = ''): string {
  const url = /^\/\P{Cc}*$/u.test(text) ? URL.parse(text, HERE) : null;
  return url?.origin === HERE && !url.pathname.startsWith('//') ? url.pathname + url.search + url.hash : '/';
}

function addressOf({ req }: Context): string {
  const { pathname, search } = new URL(req.url);
  return pathname + search;
}

/** Exactly as they were sent: in order, untrimmed, and with every repeat of a name. */
async function fieldsOf({ req }: Context): Promise<Field[]> {
  const form = await req.formData().catch(() => {
    throw new HTTPException(400, { message: 'The form could not be read.' });
  });
  return [...form].filter((field): field is Field => typeof field[1] === 'string');
}

const typedIn = (fields: Field[]): Field[] => fields.filter(([name]) => !OWN_FIELDS.includes(name));

/** Signing in and out. No route that is added after these can be reached without a session or a token. */
export function signInRoutes(options: AccessOptions, formLimit: MiddlewareHandler): Hono {
  const { sessions } = options;
  const access = createAccess(options);

  const askToSignIn: MiddlewareHandler = async (context) => {
    const { method, path } = context.req;
    if (method !== 'POST' || path === '/logout' || !access.isFromOurPages(context)) {
      const wanted = method === 'GET' ? addressOf(context) : '/';
      return context.redirect(wanted === '/' ? '/login' : `/login?next=${encodeURIComponent(wanted)}`, 303);
    }
    // The form waits in the page that asks for the token, so nothing is stored and a restart cannot lose it.
    return formLimit(context, async () => {
      const unsent = typedIn(await fieldsOf(context));
      context.res = await context.html(loginPage({ next: addressOf(context), unsent }), 401);
    });
  };

  return new Hono()
    .use(access.sameSite)
    .get('/login', (context) => {
      const next = ownAddress(context.req.query('next'));
      return sessions.has(context) ? context.redirect(next, 303) : context.html(loginPage({ next }));
    })
    .post('/login', formLimit, async (context) => {
      const fields = await fieldsOf(context);
      const { token = '', next: wanted = context.req.query('next'), resend } = Object.fromEntries(fields);
      const [next, unsent] = [ownAddress(wanted), resend ? typedIn(fields) : undefined];
      const refusal = access.signIn(context, token.trim());
      if (refusal) return context.html(loginPage({ next, unsent, error: refusal.error }), refusal.status);
      // After a 307, the browser posts the same fields to the new address.
      return context.redirect(next, unsent ? 307 : 303);
    })
    .use(access.signedIn(askToSignIn))
    .post('/logout', (context) => {
      sessions.end(context);
      return context.redirect('/login', 303);
    });
}
