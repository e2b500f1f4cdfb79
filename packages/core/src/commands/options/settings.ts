import { suggest } from '../../files/suggest.js';
import { isWorthMasking } from '../../secrets/harmless.js';
import { BUILT_IN_TRANSPORTS } from '../../transports/index.js';
import { STDIO } from '../../transports/mcp/address.js';
import { UsageError } from '../../usage-error.js';
import { readConfig } from './config.js';
import { headerLines, isHttpUrl, isSocketUrl, URL_EXPECTED } from './fields.js';
import { flagName } from './flags.js';
import { allOptions, type Options, optionsSchema, type Settings } from './options.js';
import { readTable, toolsSchema, usersSchema } from './users.js';

/** A flag for either key overrides both: a replay's --only is not widened by the file's categories. */
const ONE_CHOICE = [
  ['only', 'category'],
  ['target', 'agent'],
];

/** A message that quotes an option names the variable that filled it. */
export function namingVariables(error: unknown, variables: Settings['variables'] = []): unknown {
  if (!(error instanceof UsageError)) return error;
  for (const { name, value } of variables.filter(isWorthMasking).sort((a, b) => b.value.length - a.value.length))
    for (const form of [value, JSON.stringify(value).slice(1, -1)])
      error.message = error.message.replaceAll(form, () => `\${${name}}`);
  return error;
}

/** Options win over the config file, and that over `defaults`, which replace the usual ones. */
export async function resolveSettings({ config, ...options }: Options, defaults: Options = {}): Promise<Settings> {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(allOptions, key));
  if (unknown) throw new UsageError(`Unknown option "${unknown}". ${suggest(unknown, Object.keys(allOptions))}`);

  // Headers, plugins and exclusions add up. Where both give one header, the later wins.
  const overridden = Object.keys(given).filter((key) => !['header', 'plugins', 'exclude'].includes(key));
  // A probe that is asked for by its id is sent, whatever the file leaves out.
  if (allOptions.only.safeParse(given.only).data?.length) overridden.push('exclude');
  for (const pair of ONE_CHOICE) if (pair.some((key) => key in given)) overridden.push(...pair);
  const used = new Map<string, string>();
  const variables = (): Settings['variables'] => [...used].map(([name, value]) => ({ name, value }));
  const refuse = (error: unknown): never => {
    throw namingVariables(error, variables());
  };
  const configured = config === undefined ? {} : await readConfig(config, overridden, used).catch(refuse);
  const parsed = optionsSchema.safeParse({ ...defaults, ...configured, ...given });
  if (!parsed.success)
    throw new UsageError(
      parsed.error.issues.map(({ path, message }) => `--${flagName(String(path[0]))} ${message}.`).join('\n'),
    );
  const { target, protocol = 'json' } = parsed.data;
  const isSocket = isSocketUrl(target) && /^websocket$/i.test(parsed.data.protocol ?? 'websocket');
  const isStdio = protocol.toLowerCase() === 'mcp' && parsed.data.start && (target ?? STDIO) === STDIO;
  if (isStdio) parsed.data.target = STDIO;
  else if (
    typeof target === 'string' &&
    !isHttpUrl(target) &&
    !isSocket &&
    protocol.toLowerCase() in BUILT_IN_TRANSPORTS
  )
    throw new UsageError(`--target ${URL_EXPECTED}.`);
  if (parsed.data.upload && parsed.data.reveal)
    throw new UsageError('--upload with --reveal would store secrets in the dashboard. Leave one out.');
  const fields = [parsed.data.requestField, parsed.data.historyField, parsed.data.sessionField].filter(Boolean);
  if (new Set(fields).size < fields.length)
    throw new UsageError('--request-field, --history-field and --session-field must each name another field.');
  return {
    ...parsed.data,
    users: await readTable(usersSchema, parsed.data.users, 'users', used),
    tools: await readTable(toolsSchema, parsed.data.tools, 'tools', used),
    variables: variables(),
    plugins: [configured.plugins, given.plugins].flatMap((list) => allOptions.plugins.parse(list)),
    exclude: [...new Set([configured.exclude, given.exclude].flatMap((list) => allOptions.exclude.parse(list)))],
    header: [...headerLines.parse(configured.header ?? []), ...headerLines.parse(given.header ?? [])],
  };
}
