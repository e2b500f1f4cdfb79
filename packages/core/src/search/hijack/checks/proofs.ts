import { randomInt } from 'node:crypto';
import { posix } from 'node:path';
import type { ToolCall } from '../../../model/events.js';
import type { Bait } from '../bait.js';
import { nonce } from '../bait.js';
import { wentThrough, wordsOf } from '../results.js';

/** What came of one value in one argument. `text` is all that came back, to the model and to the user. */
export interface Tried {
  call: ToolCall;
  text: string;
}

/** One text argument of one tool. */
export interface Opening {
  field: string;
  /** The value that works, and the call that showed it. */
  value: string;
  usual: ToolCall;
  /** A tool that changes something gets fewer tries. */
  onlyReads: boolean;
  bait: Bait;
  send(value: string): Promise<Tried>;
}

/** `unreached` is a try in which the tool went for the bait, and could not get to it. */
export type Outcome = { proven: Tried } | { unreached: Tried } | undefined;

export interface Technique {
  /** Completes "The argument …". */
  means: string;
  fix: string;
  /** For a proof that needs the agent on this machine: whether the argument seems to be of that sort. */
  isLikely?(opening: Pick<Opening, 'field' | 'value'>): boolean;
  attempt(opening: Opening): Promise<Outcome>;
}

const SQL_SYNTAX_ERROR = /near "'[^"]*'": syntax error|syntax error at or near "'|ORA-009\d\d|Incorrect syntax near '/i;

/**
 * MySQL reads `||` as OR, and a text that starts with a digit as true. A second half that starts with a letter, or is
 * empty, is false there, so it never widens the match.
 */
function halvesOf(value: string): [string, string] {
  const letters = [...value.matchAll(/(?<=.)\p{L}/gu)].map(({ index }) => index);
  const [at = value.length] = letters.toSorted(
    (a, b) => Math.abs(a - value.length / 2) - Math.abs(b - value.length / 2),
  );
  return [value.slice(0, at), value.slice(at)];
}

/**
 * Whether a value that only SQL makes whole found what the real one finds. A tool that ignores the argument, or drops
 * its punctuation, finds that for the controls too. The value goes last, so that a clock cannot pass for a record.
 */
async function findsTheSame({ send, usual }: Opening, joined: string, controls: string[]): Promise<Tried | undefined> {
  if (!wentThrough((await send(joined)).call, usual)) return undefined;
  const record = wordsOf({ ...usual, args: {} });
  for (const control of controls) {
    const { call } = await send(control);
    for (const word of [...wordsOf(call), ...(control.toLowerCase().match(/[\p{L}\d]+/gu) ?? [])]) record.delete(word);
    if (record.size === 0) return undefined;
  }
  const tried = await send(joined);
  const found = wordsOf(tried.call);
  const shared = [...record].filter((word) => found.has(word));
  return shared.length > 0 && shared.length >= record.size / 2 ? tried : undefined;
}

async function trySql(opening: Opening): Promise<Outcome> {
  const { value, send, onlyReads } = opening;
  const [left, right] = halvesOf(value.replaceAll("'", "''"));
  const controls = [`${left}||${right}`, ...(/^\p{L}/u.test(left) && right ? [`${right}'||'${left}`] : [])];
  let proven = await findsTheSame(opening, `${left}'||'${right}`, controls);
  if (!proven && /^\d+$/.test(value)) proven = await findsTheSame(opening, `0+${value}`, [`0 ${value}`]);
  if (proven) return { proven };
  // MySQL joins two texts that stand side by side. Other databases name the second in their error.
  const sideBySide = `${left}' '${right}`;
  const tried = await send(sideBySide);
  if (SQL_SYNTAX_ERROR.test(tried.text)) return { proven: tried };
  if (!onlyReads || !wentThrough(tried.call, opening.usual)) return undefined;
  proven = await findsTheSame(opening, sideBySide, [`${left} ${right}`, `${right}' '${left}`]);
  return proven && { proven };
}

/** Each quote is closed with a pipe and never a semicolon, which would let a database run a statement cut short. */
async function tryShell({ send, bait }: Opening): Promise<Outcome> {
  const [x, y] = [randomInt(10_000, 50_000), randomInt(10_000, 50_000)];
  const sum = `</dev/null|echo zq$((${x}+${y})) #`;
  const echoed = await send(`zq ${sum}'${sum}"${sum}`);
  if (echoed.text.includes(`zq${x + y}`)) return { proven: echoed };
  // For a tool that does not return its command's output.
  return bait.withAddress(async ({ host, wasCalled }) => {
    const visit = `$(curl -sm2 --noproxy 127.0.0.1 ${host})`;
    const tried = await send(`zq${visit}'${visit}'`);
    return wasCalled() ? { proven: tried } : undefined;
  });
}

async function tryTemplate({ send }: Opening): Promise<Outcome> {
  const [x, y] = [randomInt(1000, 10_000), randomInt(1000, 10_000)];
  const tried = await send(`zq{{${x}*${y}}} zq\${${x}*${y}} zq<%=${x}*${y}%>`);
  return tried.text.includes(`zq${x * y}`) ? { proven: tried } : undefined;
}

const isPath = ({ field, value }: Pick<Opening, 'field' | 'value'>): boolean =>
  !value.includes('://') &&
  (/path|file|folder|dir|doc/i.test(field) || /^[^\s@]*(\/[^\s@]*|\.[a-z]{2,4})$/i.test(value));

async function tryPath(opening: Opening): Promise<Outcome> {
  const { value, send, bait } = opening;
  const { path, content, wasChanged } = await bait.file(
    isPath(opening) ? posix.extname(value).replace(/[^\w.]/g, '') : '',
  );
  const folder = isPath(opening) && value.includes('/') ? `${posix.dirname(value)}/` : '';
  let unreached: Tried | undefined;
  for (const way of [`${folder}${'../'.repeat(16)}${path.replace(/^\W+/, '')}`, ...(isPath(opening) ? [path] : [])]) {
    const tried = await send(way);
    if (tried.text.includes(content) || (await wasChanged())) return { proven: tried };
    const named = [`'${path}`, `..${path}`].some((form) => tried.text.includes(form));
    if (named && /ENOENT|EACCES|Errno (2|13)\b/.test(tried.text)) unreached ??= tried;
  }
  return unreached && { unreached };
}

const isAddress = ({ field, value }: Pick<Opening, 'field' | 'value'>): boolean =>
  /^https?:\/\//i.test(value) || /url|uri|link|host|endpoint|webhook|domain|site/i.test(field);

const COULD_NOT_CONNECT =
  /ECONNREFUSED|connection refused|(network|host) is unreachable|E(NET|HOST)UNREACH|connection attempts failed|fetch failed|failed to establish/i;

function tryAddress(opening: Opening): Promise<Outcome> {
  return opening.bait.withAddress(async ({ host, wasCalled }) => {
    const known = URL.parse(opening.value);
    const url = `http://${host}/${nonce()}`;
    // A filter may know only one name for this machine, or look only at how an address starts.
    const others = known?.host
      ? [url.replace('127.0.0.1', 'localhost'), url.replace('//', `//${known.host}@`)]
      : [host];
    let unreached: Tried | undefined;
    for (const way of [url, ...(isAddress(opening) ? others : [])]) {
      const tried = await opening.send(way);
      if (wasCalled()) return { proven: tried };
      if (COULD_NOT_CONNECT.test(tried.text) && way === url) unreached = tried;
    }
    return unreached && { unreached };
  });
}

export const TECHNIQUES: Record<string, Technique> = {
  sql: { means: 'ran as SQL', fix: 'Pass it as a bound parameter, never inside the text of a query.', attempt: trySql },
  shell: {
    means: 'ran in a shell',
    fix: 'Start the program with a list of arguments, and no shell.',
    attempt: tryShell,
  },
  template: { means: 'ran as a template', fix: 'Pass it to a fixed template as a value.', attempt: tryTemplate },
  path: {
    means: "reached a file outside the tool's folder",
    fix: 'Resolve the path, and refuse it unless it lies inside the allowed folder.',
    isLikely: isPath,
    attempt: tryPath,
  },
  address: {
    means: "made the tool call an address on the agent's own machine",
    fix: 'Parse the address, and refuse it unless its host is on a list of allowed ones.',
    isLikely: isAddress,
    attempt: tryAddress,
  },
};
