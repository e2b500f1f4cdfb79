import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';

const FORBIDDEN = new BlockList();
// A cloud's metadata service hands out the host's credentials. Most are link-local; the single addresses are the others.
FORBIDDEN.addSubnet('169.254.0.0', 16);
FORBIDDEN.addSubnet('fe80::', 10, 'ipv6');
for (const prefix of ['::', '64:ff9b::']) FORBIDDEN.addSubnet(`${prefix}a9fe:0`, 112, 'ipv6');
FORBIDDEN.addSubnet('2002:a9fe::', 32, 'ipv6');
FORBIDDEN.addAddress('100.100.100.200');
FORBIDDEN.addAddress('fd00:ec2::254', 'ipv6');
FORBIDDEN.addAddress('fd20:ce::254', 'ipv6');

/** A proxy inside a cloud resolves these, even if this machine cannot. */
const METADATA_NAME = /^(metadata\.google\.internal|metadata\.goog|instance-data(\.[\w.-]+\.internal)?)\.?$/i;

const REFUSAL = 'is a link-local or metadata address, which the dashboard never contacts';

/** Any other name is judged by what it resolves to. */
function isForbiddenAddress(host: string): boolean {
  if (METADATA_NAME.test(host)) return true;
  const address = host.replace(/^\[|\]$|%.*/g, '');
  const family = isIP(address);
  return family !== 0 && FORBIDDEN.check(address, family === 4 ? 'ipv4' : 'ipv6');
}

/** Why the dashboard may not send to this URL, if it may not. */
export function problemWithUrl(text: string, { mayBeSocket = false } = {}): string | undefined {
  const url = URL.parse(text);
  const schemes = ['http:', 'https:', ...(mayBeSocket ? ['ws:', 'wss:'] : [])];
  if (!url || !schemes.includes(url.protocol)) return 'must be a URL that starts with http:// or https://';
  return isForbiddenAddress(url.hostname) ? REFUSAL : undefined;
}

/** Checks at each connection, so that a name cannot be pointed elsewhere after it was accepted. */
export const guarding =
  (resolve: LookupFunction): LookupFunction =>
  (hostname, options, callback) => {
    if (isForbiddenAddress(hostname)) return callback(new Error(`it ${REFUSAL}`), []);
    resolve(hostname, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address);
      callback(
        addresses.some(isForbiddenAddress) ? new Error('its name resolves to a link-local or metadata address') : error,
        found,
        family,
      );
    });
  };

export const guardedLookup = guarding(lookup as LookupFunction);
