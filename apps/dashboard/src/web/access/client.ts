import { isIPv4, isIPv6 } from 'node:net';

/** An IPv4 address, or the first half of an IPv6 one: a single machine can choose the second half freely. */
function networkOf(text: string): string | undefined {
  const address = text.trim().replace(/^\[(.*)\](:\d+)?$/, '$1');
  const four = address.replace(/^::ffff:|:\d+$/gi, '');
  if (isIPv4(four)) return four;
  if (!isIPv6(address)) return undefined;
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16))
    .join(':');
}

/** Whose wrong tokens a request counts among. The proxy wrote the last entry of `forwardedFor`, and anyone the others. */
export const clientOf = (peer = '', forwardedFor = ''): string =>
  networkOf(forwardedFor.split(',').at(-1) ?? '') ?? networkOf(peer) ?? '';
