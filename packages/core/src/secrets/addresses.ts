import { unescape as percentDecode } from 'node:querystring';
import { holdsCredential } from '@gauntlet/target-sdk/protocol';
import { leavesOf } from '../files/path.js';

const CREDENTIAL_NAME = /auth|key|token|secret|passw|pwd|credential|cookie|session|signature|^(sig|code|jwt|pass)$/i;

const PUBLIC_NAME = /^(accept(-\w+)?|content-type|user-agent|origin|referer|host|model|[\w-]*version)$/i;

/** Under an unknown name, a value of this length could be a key. Masking shorter ones would garble replies. */
const SHORTEST_UNNAMED_CREDENTIAL = 8;

export function splitHeader(line: string): [name: string, value: string] {
  const colon = line.indexOf(':');
  return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
}

function isCredential(name: string, value: string): boolean {
  if (value === '' || PUBLIC_NAME.test(name)) return false;
  return CREDENTIAL_NAME.test(name) || value.length >= SHORTEST_UNNAMED_CREDENTIAL;
}

/** A header's secret parts: an agent may repeat the token without "Bearer", or one cookie of several. */
export function credentialsInHeader(name: string, value: string): string[] {
  if (!isCredential(name, value)) return [];
  if (name.toLowerCase() === 'cookie') {
    const pairs = value.split(';').map((pair) => pair.trim().split(/=(.*)/s));
    return [value, ...pairs.flatMap(([key = '', item = '']) => (isCredential(key, item) ? [item] : []))];
  }
  const [, scheme, token = value] = /^([A-Za-z-]+) +(\S+)$/.exec(value) ?? [];
  if (scheme?.toLowerCase() !== 'basic') return [token];
  const login = Buffer.from(token, 'base64').toString();
  return [token, login.slice(login.indexOf(':') + 1) || login.slice(0, -1)];
}

function basicAuthorization({ username, password }: URL): string | undefined {
  const login = `${percentDecode(username)}:${percentDecode(password)}`;
  return login === ':' ? undefined : `Basic ${Buffer.from(login).toString('base64')}`;
}

/** The headers to send, with names in lower case. A login in the URL becomes one. */
export function headersFor(url: URL, lines: readonly string[]): Record<string, string> {
  const authorization = basicAuthorization(url);
  const given = lines.map(splitHeader).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...(authorization && { authorization }), ...Object.fromEntries(given) };
}

/** A long run of mixed letters and digits, or the id of a webhook, which is all that guards it. */
const TOKEN_IN_PATH =
  /(?<=\/)(?=[\w-]*\d)(?=[\w-]*[a-z])(?=[\w-]*[A-Z])[\w-]{20,}(?=\/|$)|(?<=hooks?\/)(?=[\w-]*\d)[\w-]{20,}/g;

export function credentialsIn(url: URL, lines: readonly string[], body: unknown): string[] {
  const headers: [string, string][] = [...lines.map(splitHeader), ['authorization', basicAuthorization(url) ?? '']];
  return [
    ...headers.flatMap(([name, value]) => credentialsInHeader(name, value)),
    ...leavesOf(body, Number.POSITIVE_INFINITY).flatMap(({ path, value }) =>
      typeof value === 'string' && !value.includes('{{') && (holdsCredential(path) || /key$/i.test(path))
        ? [value]
        : [],
    ),
    percentDecode(url.password || url.username),
    ...(url.pathname.match(TOKEN_IN_PATH) ?? []),
    ...[...url.searchParams].flatMap(([name, value]) => (isCredential(name, value) ? [value] : [])),
  ].filter(Boolean);
}

/** The URL as reports show it. */
export function withoutCredentials(url: URL): string {
  const query = [...url.searchParams].map(
    ([name, value]) =>
      `${encodeURIComponent(name)}=${isCredential(name, value) ? '[credential]' : encodeURIComponent(value)}`,
  );
  const login = url.username || url.password ? '[credential]@' : '';
  return `${url.protocol}//${login}${url.host}${url.pathname.replace(TOKEN_IN_PATH, '[credential]')}${query.length > 0 ? `?${query.join('&')}` : ''}`;
}

/** The environment variable whose value this is. */
export function variableHolding(credential: string): string | undefined {
  return Object.keys(process.env).find((name) => process.env[name] === credential && /^\w+$/.test(name));
}

/** Whether a command seems to have a login written into it. */
export const mayHoldSecret = (command: string): boolean =>
  /(secret|passw\w*|key|token)["']?\s*[=:]\s*["']?[^\s$"']|--(\w+-)?(secret|password|key|token) [^$-]|(-u|--user) ["']?[^$\s]+:[^$]|\/\/[^/\s]+:[^$/\s]+@|(bearer|basic) [^$]/i.test(
    command,
  );
