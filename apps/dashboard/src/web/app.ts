import { oneLine } from '@gauntlet/core/internal';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { AccessOptions } from './access/access.js';
import { signInRoutes } from './access/sign-in-routes.js';
import { agentRoutes } from './agent-routes.js';
import { alertRoutes } from './alert-routes.js';
import { api } from './api.js';
import { messagePage } from './pages/layout.js';
import { SCRIPT } from './pages/script.js';
import { STYLESHEET } from './pages/stylesheet.js';
import { runRoutes } from './run-routes.js';
import type { Services } from './services.js';

const [NONE, SELF] = [["'none'"], ["'self'"]];

const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    styleSrc: SELF,
    scriptSrc: SELF,
    connectSrc: SELF,
    imgSrc: SELF,
    formAction: SELF,
    baseUri: NONE,
    frameAncestors: NONE,
  },
  // With no referrer at all, a browser would also blank the Origin that tells our forms from others.
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
});

const formLimit = bodyLimit({
  maxSize: 1024 * 1024,
  onError: (context) => context.html(messagePage('The form is over the limit of 1 MB.'), 413),
});

export function createApp(services: Services, options: AccessOptions): Hono {
  return new Hono()
    .use(HEADERS, (context, next) => {
      context.header('cache-control', 'no-store');
      return next();
    })
    .get('/healthz', (context) => context.json({ status: 'ok' }))
    .get('/assets/style.css', (context) => context.body(STYLESHEET, 200, { 'content-type': 'text/css' }))
    .get('/favicon.ico', (context) => context.body(null, 204))
    .route('/', signInRoutes(options, formLimit))
    .route('/api', api(services, options.publicUrl))
    .use(formLimit)
    .get('/assets/script.js', (context) => context.body(SCRIPT, 200, { 'content-type': 'text/javascript' }))
    .route('/', agentRoutes(services))
    .route('/', alertRoutes(services, options.publicUrl))
    .route('/', runRoutes(services))
    .notFound(() => {
      throw new HTTPException(404, { message: 'There is no such page.' });
    })
    .onError((error, context) => {
      const isOurs = error instanceof HTTPException;
      if (!isOurs) console.error(`error: ${oneLine(`${context.req.path}: ${error}`)}`);
      const [status, message] = isOurs
        ? [error.status, error.message]
        : ([500, "Something failed. The dashboard's log has the cause."] as const);
      return context.req.path.startsWith('/api/')
        ? context.json({ error: message }, status)
        : context.html(messagePage(message), status);
    });
}
