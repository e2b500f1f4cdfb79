import { type Markup, markup } from '@gauntlet/core/html';
import { html } from 'hono/html';
import { layout } from './layout.js';
import { problem } from './parts.js';

export type Field = [name: string, value: string];

export interface Login {
  /** Where to go afterwards. */
  next: string;
  /** A form that was posted to `next` after its sign-in had ended. */
  unsent?: Field[];
  error?: string;
}

/** Only escaped: `markup` would also spell out invisible characters, and so change what was typed. */
const hidden = ([name, value]: Field): Markup => html`<input type="hidden" name="${name}" value="${value}">` as Markup;

export function loginPage({ next, unsent, error }: Login): Markup {
  // A form without an action posts to the page's own address, so the fragment, which no server sees, is kept.
  const form = markup`<form class="card stack login" method="post"${unsent && markup` action="/login"`}><h1>Sign in</h1>${problem(error)}
${unsent && markup`<p>Your sign-in has ended. Nothing that you typed is lost: sign in on this page, and it is sent.</p>`}
<label class="field"><span>Token</span><input type="password" name="token" autocomplete="current-password" required autofocus>
<small>GAUNTLET_DASHBOARD_TOKEN, or the file "token" in the data folder.</small></label>
${hidden(['next', next])}${unsent && [hidden(['resend', 'yes']), ...unsent.map(hidden)]}<button class="primary">Sign in</button></form>`;
  return layout('Sign in', form, { signedIn: false });
}
