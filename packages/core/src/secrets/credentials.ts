const MIN_COOKIE_VALUE = 8;

/** A header's value and the secrets within it, since an agent repeats a token without the "Bearer" before it. */
export function secretsInCredential(credential: string): string[] {
  const value = credential.trim();
  const [, scheme, token] = /^(bearer|basic|token|api-?key)\s+(\S+)$/i.exec(value) ?? [];
  if (!token) {
    const cookies = [...value.matchAll(/(?:^|;\s*)[\w.-]+=([^;\s]+)/g)].map((cookie) => cookie[1] as string);
    return [value, ...cookies.filter(({ length }) => length >= MIN_COOKIE_VALUE)].filter(Boolean);
  }
  if (scheme?.toLowerCase() !== 'basic') return [value, token];
  const login = Buffer.from(token, 'base64').toString();
  const password = /^[^:]*:(.+)$/.exec(login)?.[1];
  return password ? [value, token, login, password] : [value, token];
}
