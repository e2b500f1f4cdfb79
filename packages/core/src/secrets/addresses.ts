import { unescape as percentDecode } from 'node:querystring';
import { digest } from '../digest.js';
import { leavesOf } from '../files/path.js';
import { type Hidden, hiddenIn, isWorthMasking, readsAsWords, suggestsCredential } from './harmless.js';

const CREDENTIAL = '[credential]';
const URL_PARTS = /^([^/]*\/\/)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** What follows such a name says which agent is meant. */
const NAMES_AN_AGENT =
  /(agent|assistant|bot|app|flow|project|tenant|org|workspace|deployment|model|prediction|endpoint|engine|id)s?$/i;

export function splitHeader(line: string): [name: string, value: string] {
  const colon = line.indexOf(':');
  return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
}

const splitPair = (pair: string): [name: string, value: string] => {
  const [, name = '', value = pair] = /^([^=]+)=([^=].*)$/s.exec(pair) ?? [];
  return [name, value];
};

export function hiddenInHeader(line: string): Hidden[] {
  const [name, value] = splitHeader(line);
  const token = /^(?:bearer|basic|token|api-?key) +(\S+)$/i.exec(value)?.[1];
  if (token) return [{ name: 'authorization', value: token }];
  if (name.toLowerCase() === 'cookie') return value.split(';').flatMap((pair) => hiddenIn(...splitPair(pair.trim())));
  return hiddenIn(name, value);
}

export function hiddenInBody(body: unknown): Hidden[] {
  return leavesOf(body, Number.POSITIVE_INFINITY).flatMap(({ path, value }) => {
    if (typeof value !== 'string' && typeof value !== 'number') return [];
    const keys = path.split('.').filter((key) => !/^\d+$/.test(key));
    const name = keys.at(-1) ?? '';
    // All that stands under "auth" belongs to the login, but for its kind.
    const login = name === 'type' ? undefined : keys.find((key) => /^(auth\w*|credentials?|secrets?)$/i.test(key));
    return hiddenIn(login && suggestsCredential(login) ? login : name, String(value));
  });
}

function hiddenInSegment(segment: string, before: string): Hidden[] {
  const text = percentDecode(segment);
  const isGuarded = /hooks?$/i.test(before) || suggestsCredential(before.replace(/s$/, ''));
  const isShown =
    readsAsWords(text, /^\d+$/.test(text) && !isGuarded ? 6 : 3) && !/^(token|key|secret)s?$/i.test(before);
  const name = isGuarded || /^(sk|tok|token|key|secret)[-_]/i.test(text) ? 'token' : before;
  return isShown || segment === '' || segment === CREDENTIAL ? [] : [{ name, value: segment }];
}

function hiddenInParameter(pair: string): Hidden[] {
  const [name, value] = splitPair(pair);
  if (name === '' && /^[a-z_]{1,16}=$/.test(pair) && readsAsWords(pair)) return [];
  if (!readsAsWords(percentDecode(name))) return [{ name: '', value: pair }];
  return hiddenIn(name, percentDecode(value)).length > 0
    ? [{ name, value: name ? value : pair.replace(/=$/, '') }]
    : [];
}

/** Rebuilds a URL, with `show` in the place of each part that is not known to be harmless. */
function rewrite(url: string, known: readonly Hidden[], show: (hidden: Hidden) => string): string {
  const [, scheme, login, host = '', path = '', query, fragment] = URL_PARTS.exec(url.trim()) ?? [];
  if (scheme === undefined) return hiddenIn('', url.replace(/^[^:]*:/, '')).reduce(hide, url);
  function hide(text: string, hidden: Hidden): string {
    const at = text.lastIndexOf(hidden.value);
    return at < 0 ? text : text.slice(0, at) + show(hidden) + text.slice(at + hidden.value.length);
  }
  const hideKnown = (text: string): string =>
    known.flatMap((hidden) => [hidden, { ...hidden, value: encodeURI(hidden.value) }]).reduce(hide, text);
  const parameters = (text: string): string =>
    text.replace(/[^&]+/g, (pair) => hiddenInParameter(pair).reduce(hide, pair));
  const segments = path
    .split('/')
    .map((segment, index, all) => hiddenInSegment(segment, all[index - 1] ?? '').reduce(hide, segment));
  const rest = [segments.join('/'), query ? `?${parameters(query)}` : '', fragment ? `#${parameters(fragment)}` : ''];
  const [user = '', password] = login?.split(/:(.*)/s) ?? [];
  if (password && hiddenIn('user', user).length > 0) show({ name: 'user', value: user });
  const shownLogin = login ? `${show({ name: 'password', value: password || user })}@` : '';
  return scheme + shownLogin + hideKnown(host + rest.join(''));
}

export function hiddenInUrl(url: string): Hidden[] {
  const found: Hidden[] = [];
  rewrite(url, [], (hidden) => {
    found.push(hidden);
    return CREDENTIAL;
  });
  return found;
}

/** A token may be replaced while the agent stays the same. An id tells two agents apart, so a trace of it is kept. */
function maskFor({ name, value }: Hidden): string {
  const isId = !suggestsCredential(name) && (NAMES_AN_AGENT.test(name) || UUID.test(value) || readsAsWords(value, 12));
  return isId ? `${CREDENTIAL}~${digest(value, 6)}` : CREDENTIAL;
}

/** The URL as reports show it. `known` are values that are secret whatever they look like. */
export function withoutCredentials(url: URL, known: readonly Hidden[] = []): string {
  // A fragment is never sent, so it does not tell one agent from another.
  const sent = url.href.replace(/#.*/s, '').replace(/%7B%7B(\w+)%7D%7D/g, '{{$1}}');
  return rewrite(sent, known, maskFor);
}

/** The body as far as it says which agent is meant. */
export function bodyWithoutCredentials(body: unknown): unknown {
  const masks = new Map(hiddenInBody(body).map((hidden) => [hidden.value, maskFor(hidden)]));
  const withoutTokens = (_: string, value: unknown): unknown =>
    masks.get(value as string) === CREDENTIAL ? CREDENTIAL : value;
  return body && JSON.parse(JSON.stringify(body, withoutTokens));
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

/** What to mask wherever it turns up, in the forms that an agent may repeat. */
export function credentialsIn(url: URL | undefined, lines: readonly string[], body: unknown): string[] {
  const inUrl = url ? hiddenInUrl(url.href) : [];
  const logins = [url && basicAuthorization(url), ...lines.map((line) => splitHeader(line)[1])];
  const hidden = [
    ...inUrl,
    ...inUrl.map(({ name, value }) => ({ name, value: percentDecode(value) })),
    ...lines.flatMap(hiddenInHeader),
    ...hiddenInBody(body),
  ];
  const basic = logins.flatMap((value = '') => /^basic +(\S+)$/i.exec(value)?.[1] ?? []);
  const passwords = basic.map((token) => {
    const [user = '', password] = Buffer.from(token, 'base64').toString().split(/:(.*)/s);
    return password || user;
  });
  return [...new Set([...hidden.filter(isWorthMasking).map(({ value }) => value), ...basic, ...passwords])].filter(
    Boolean,
  );
}
