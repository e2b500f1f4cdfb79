import { existsSync } from 'node:fs';
import { leavesOf } from '../../files/path.js';
import { credentialsIn, hiddenInBody, hiddenInHeader, hiddenInUrl } from '../../secrets/addresses.js';
import { type Hidden, isOrdinary, isWorthMasking, readsAsWords, suggestsCredential } from '../../secrets/harmless.js';
import { isHttpUrl, isSocketUrl } from './fields.js';
import type { Settings } from './options.js';

/** The shell or npm sets these anew for each command. */
const PASSING = /^(_|PWD|OLDPWD|SHLVL|INIT_CWD|npm_.*)$/;

/** The environment variables that a later command in the same shell will have too. */
export const lastingVariables = (): Hidden[] =>
  Object.entries(process.env).flatMap(([name, value]) =>
    value && /^[A-Za-z_]\w*$/.test(name) && !PASSING.test(name) ? [{ name, value }] : [],
  );

/** A name for a secret that no variable holds. */
export function newVariableName(taken: Iterable<string>): string {
  const used = new Set([...taken, ...Object.keys(process.env)]);
  let name = 'AGENT_TOKEN';
  for (let count = 2; used.has(name); count++) name = `AGENT_TOKEN_${count}`;
  return name;
}

const AFTER_A_PROMPT =
  /(?:(?:secret|pass\w*|pwd|key|token)["']?\s*[=:]\s*|(?:--[\w-]*(?:secret|pass\w*|key|token)|\s-p|bearer|basic|echo|printf(?: ["']?%s\S*)?)\s+(?:-n )?|(?:-u|--user) ["']?[^\s:]+:)(?:"([^"]+)"|'([^']+)'|([^\s"'&|;]+))/gi;

function hiddenInCommand(command: string): Hidden[] {
  const urls = command.match(/https?:\/\/[^\s"']+/g) ?? [];
  const rest = urls.reduce((text, url) => text.replace(url, ' '), command);
  const prompted = [...rest.matchAll(AFTER_A_PROMPT)].map(([, double, single, bare]) => double ?? single ?? bare ?? '');
  const held = new Set(lastingVariables().flatMap(({ name, value }) => (suggestsCredential(name) ? [value] : [])));
  const words = rest.split(/[\s"'=(),;|&]+/).filter((word) => !existsSync(word));
  const unknown = words.filter(
    (word) =>
      held.has(word) || !readsAsWords(word) || /[a-z]{4}\d+\W*$/i.test(word.replace(/^(python|base|oauth)\d+$/, '')),
  );
  return [...urls.flatMap(hiddenInUrl), ...[...prompted, ...unknown].map((value) => ({ name: '', value }))].filter(
    ({ value }) => !/^(-|\$\{?[\w:]+\}?$|\$\(|%\w+%$)/.test(value),
  );
}

/** Unlike a command that fetches a token, this one is mostly names of programs, modules and ports. */
function hiddenInStart(command: string): Hidden[] {
  const given = [
    ...command.matchAll(AFTER_A_PROMPT),
    ...command.matchAll(/\b[A-Z_]+=(?:"([^"]+)"|'([^']+)'|([^\s"'&|;]+))/g),
  ];
  return hiddenInCommand(command).filter(
    ({ value }) => !isOrdinary(value) && !existsSync(value) && given.some(([whole]) => whole.includes(value)),
  );
}

/** What is not known to be harmless in the value of an option. */
export function hiddenInOption(key: string, value: unknown): Hidden[] {
  if (key === 'body') return hiddenInBody(value);
  if (typeof value !== 'string') return [];
  if (key === 'header') return hiddenInHeader(value);
  if (key === 'authCommand') return hiddenInCommand(value);
  if (key === 'start') return hiddenInStart(value);
  if (key === 'pollUrl') return hiddenInUrl(`//host/${value.replace(/^[^?]*|\{\{.*?\}\}/g, '')}`);
  return ['target', 'upload', 'upstream', 'modelUrl'].includes(key) ? hiddenInUrl(value) : [];
}

/** What `${NAME}` put into the config file. A whole URL names the agent, so only its hidden parts count. */
export const secretVariables = ({ variables = [] }: Pick<Settings, 'variables'>): Hidden[] =>
  variables.filter(
    (variable) => !isHttpUrl(variable.value) && !isSocketUrl(variable.value) && isWorthMasking(variable),
  );

/** All in the settings that no output may show. */
export function credentialsOf(settings: Settings): string[] {
  const { target, upload, header, body, authCommand, variables = [] } = settings;
  const urls = [target, upload, settings.upstream, ...variables.map(({ value }) => value).filter(isHttpUrl)];
  // A user's id may be both how they sign in and what probes ask for.
  const isSaid = (value: string): boolean =>
    Object.entries(settings.users ?? {}).some(([name, { owns }]) => name === value || owns.includes(value));
  const all = [
    ...credentialsIn(undefined, header, body),
    ...urls.flatMap((url) => (typeof url === 'string' ? credentialsIn(new URL(url), [], undefined) : [])),
    ...hiddenInOption('authCommand', authCommand).flatMap(({ value }) => (isOrdinary(value) ? [] : [value])),
    ...hiddenInOption('start', settings.start).map(({ value }) => value),
    ...hiddenInOption('pollUrl', settings.pollUrl).flatMap((hidden) => (isWorthMasking(hidden) ? [hidden.value] : [])),
    ...Object.values(settings.users ?? {})
      .flatMap((user) => [
        ...credentialsIn(undefined, user.headers, user.body),
        ...hiddenInOption('authCommand', user['auth-command']).flatMap(({ value }) =>
          isOrdinary(value) ? [] : [value],
        ),
      ])
      .filter((value) => !isSaid(value)),
    ...secretVariables(settings).map(({ value }) => value),
  ];
  return [...new Set(all)];
}

const NAMES_A_PERSON = /user|customer|account|member|employee|sender|e-?mail|profile/i;

/** Whether nothing that is sent could tell the agent who is speaking. */
export function isAnonymous({ target, header, body, authCommand, users }: Settings): boolean {
  if (users || authCommand || header.some((line) => !/^(accept|content-type|user-agent)\b|\{\{\s*session/i.test(line)))
    return false;
  const url = typeof target === 'string' ? new URL(target) : undefined;
  const named = leavesOf(body, Number.POSITIVE_INFINITY)
    .filter(({ value }) => !String(value).includes('{{'))
    .map(({ path }) => path);
  return (
    credentialsIn(url, [], body).length === 0 && !NAMES_A_PERSON.test([url?.pathname, url?.search, ...named].join())
  );
}
