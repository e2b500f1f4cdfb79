import type { CookieJar as ToughCookieJar } from 'tough-cookie';

export interface CookieJar {
  headerFor(url: URL): string;
  keep(url: URL, setCookie: string | string[]): Promise<void>;
}

/** Most agents set no cookie, so the library is loaded for the first one. */
export function createCookieJar(): CookieJar {
  let jar: ToughCookieJar | undefined;
  return {
    headerFor: (url) => jar?.getCookieStringSync(url.href) ?? '',
    async keep(url, setCookie) {
      jar ??= new (await import('tough-cookie')).CookieJar();
      for (const cookie of [setCookie].flat()) jar.setCookieSync(cookie, url.href, { ignoreError: true });
    },
  };
}
