import { createHmac, randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { Vault } from '../../secrets/vault.js';
import type { SignIns } from '../../store/sign-ins.js';

const COOKIE = 'gauntlet_session';
const SESSION_SECONDS = 7 * 24 * 3600;

export interface Sessions {
  has(context: Context): boolean;
  start(context: Context, isSecure: boolean): void;
  end(context: Context): void;
}

/** Ends those that began with another token or key, so that they stay ended even if that one comes back. */
export function openSessions(signIns: SignIns, token: string, vault: Vault): Sessions {
  // With the key in it, a copy of the database is no help in guessing the token.
  const signed = (text: string): string =>
    createHmac('sha256', token).update(`${vault.id}:${text}`).digest('base64url');
  const prefix = signed('');
  const digestOf = (cookie = ''): string => prefix + signed(cookie);
  signIns.keepOnly(prefix);
  return {
    has: (context) => signIns.has(digestOf(getCookie(context, COOKIE))),
    start(context, secure) {
      const cookie = randomBytes(32).toString('base64url');
      signIns.remove(digestOf(getCookie(context, COOKIE)));
      signIns.add(digestOf(cookie), Date.now() + SESSION_SECONDS * 1000);
      setCookie(context, COOKIE, cookie, { httpOnly: true, sameSite: 'Lax', secure, maxAge: SESSION_SECONDS });
    },
    end: (context) => signIns.remove(digestOf(deleteCookie(context, COOKIE))),
  };
}
