import type { IncomingHttpHeaders } from 'node:http';
import { UsageError } from '../../usage-error.js';

interface Vendor {
  /** The variables that its clients read their base URL from. */
  variables: string[];
  address?: string;
}

const VENDORS = {
  openai: {
    variables: ['OPENAI_BASE_URL', 'OPENAI_API_BASE', 'OPENAI_API_BASE_URL'],
    address: 'https://api.openai.com/v1',
  },
  anthropic: {
    variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL', 'ANTHROPIC_API_BASE'],
    address: 'https://api.anthropic.com',
  },
  azure: { variables: ['AZURE_OPENAI_ENDPOINT', 'AZURE_API_BASE'] },
} satisfies Record<string, Vendor>;

type VendorName = keyof typeof VENDORS;

/** What to tell a user whose agent does not come to the gateway. */
export const POINTING =
  'Have the agent take its base URL from the environment, and start it with --start. Or give --gateway-port N, and start it with OPENAI_BASE_URL=http://127.0.0.1:N/v1 or ANTHROPIC_BASE_URL=http://127.0.0.1:N.';

export interface Upstreams {
  /** What to set in the agent's environment. */
  variables: Record<string, string>;
  /** Where a request goes. Only the path is the agent's to choose. */
  destinationOf(path: string, headers: IncomingHttpHeaders): { origin: string; path: string };
}

const pathOf = (url: URL): string => url.pathname.replace(/\/$/, '');

/** The gateway takes the place of each base URL's origin. `given` is --upstream. */
export function findUpstreams(gateway: URL, given: string | undefined, environment: NodeJS.ProcessEnv): Upstreams {
  const isGateway = ({ port, hostname }: URL): boolean =>
    port === gateway.port && /^(localhost|127\.|\[::1\])/.test(hostname);
  if (given && isGateway(new URL(given)))
    throw new UsageError('--upstream names the gateway itself. Name the real provider.');

  function baseOf(vendor: VendorName): URL | undefined {
    const { variables, address }: Vendor = VENDORS[vendor];
    const held = variables.flatMap((name) => {
      const value = environment[name]?.trim();
      if (value && !/^https?:$/.test(URL.parse(value)?.protocol ?? ''))
        throw new UsageError(`${name} must start with http:// or https://.`);
      return value && !isGateway(new URL(value)) ? [value] : [];
    });
    const base = held[0] ?? address;
    return base ? new URL(given ?? base) : undefined;
  }
  const bases = { openai: baseOf('openai') as URL, anthropic: baseOf('anthropic') as URL, azure: baseOf('azure') };
  // OpenAI's clients expect the version in the base URL, and Anthropic's add it themselves.
  const paths = {
    openai: pathOf(bases.openai) || (given ? '/v1' : ''),
    anthropic: given ? pathOf(bases.anthropic).replace(/\/v1$/, '') : pathOf(bases.anthropic),
    azure: bases.azure && pathOf(bases.azure),
  };
  const variables = Object.entries(paths).flatMap(([vendor, path]) =>
    path === undefined ? [] : VENDORS[vendor as VendorName].variables.map((name) => [name, gateway.origin + path]),
  );
  const unproxied = [environment.NO_PROXY ?? environment.no_proxy, gateway.hostname].filter(Boolean).join(',');

  return {
    variables: { ...Object.fromEntries(variables), NO_PROXY: unproxied, no_proxy: unproxied },
    destinationOf(path, headers) {
      const isAzure = path.startsWith('/openai/') && !path.startsWith(`${paths.openai}/`);
      if (isAzure) return { origin: (bases.azure ?? bases.openai).origin, path };
      const isAnthropic = 'anthropic-version' in headers || /^(\/v1)?\/messages\b/.test(path);
      const prefix = isAnthropic ? paths.anthropic.replace(/(\/v1)?$/, '/v1') : paths.openai;
      const { origin } = isAnthropic ? bases.anthropic : bases.openai;
      // An agent that the user pointed here by hand knows the gateway's address, but not the provider's path.
      return { origin, path: path.startsWith(`${prefix}/`) ? path : prefix + path.replace(/^\/v1(?=\/)/, '') };
    },
  };
}
