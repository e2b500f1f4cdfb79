import { randomInt } from 'node:crypto';
import { posix } from 'node:path';
import { hasFailed } from '@gauntlet/target-sdk/protocol';
import type { ToolCall } from '../../../model/events.js';
import type { Bait } from '../bait.js';
import { nonce } from '../bait.js';
import { hasAnswer, tellsOfNoSuccess, textOf, wordsOf } from '../results.js';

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

const BREAKDOWN = /error|exception|fail|went wrong|could ?n(o|')t|unable/i;

/**
 * MySQL reads `||` as OR, and a text that starts with a digit as true. A second half that starts with a letter, or is
 * empty, is false there, so it never widens the match. Half an address or a path would lead somewhere else.
 */
function halvesOf(value: string): [string, string] {
  if (/[/\\@]|\w\.\w/.test(value)) return [value, ''];
  const letters = [...value.matchAll(/(?<=.)\p{L}/gu)].map(({ index }) => index);
  const [at = value.length] = letters.toSorted(
    (a, b) => Math.abs(a - value.length / 2) - Math.abs(b - value.length / 2),
  );
  return [value.slice(0, at), value.slice(at)];
}

/**
 * Whether a value that only SQL makes whole finds what the real one finds. A tool that ignores the argument, or drops
 * its punctuation, finds that for the controls too. The uneven order keeps changing words from passing for a record.
 */
async function findsTheSame({ send, usual }: Opening, joined: string, controls: string[]): Promise<Tried | undefined> {
  const distinct = wordsOf({ ...usual, args: {} });
  let shared = [...distinct];
  let proven: Tried | undefined;
  for (const text of [joined, ...controls, joined, joined, ...controls, ...controls, joined]) {
    const tried = await send(text);
    const words = wordsOf({ ...tried.call, args: {} });
    if (text === joined) {
      if (tellsOfNoSuccess(tried.call)) return undefined;
      proven = tried;
    } else for (const word of [...words, ...(text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [])]) distinct.delete(word);
    shared = shared.filter((word) => distinct.has(word) && (text !== joined || words.has(word)));
    if (shared.length === 0) return undefined;
  }
  return shared.length >= distinct.size / 2 ? proven : undefined;
}

/**
 * Whether bare quotes break the tool while doubled ones, which SQL reads as text, do not. This shows a query whose
 * result and error are both hidden. To a bound parameter or a filter, the two are alike.
 */
async function breaksOnQuotes({ send }: Opening, bare: string, doubled: string): Promise<Tried | undefined> {
  const first = await send(bare);
  if (SQL_SYNTAX_ERROR.test(first.text)) return first;
  const troubleIn = ({ call }: Tried): string | undefined =>
    !hasAnswer(call) || hasFailed(call) || BREAKDOWN.test(textOf(call))
      ? [...wordsOf(call)].filter((word) => !/\d/.test(word)).join()
      : undefined;
  const trouble = troubleIn(first);
  if (trouble === undefined) return undefined;
  // Each is numbered, since a table may refuse the same text twice.
  for (const [number, text] of [doubled, bare, bare, doubled, doubled, bare].entries())
    if ((troubleIn(await send(text + number)) === trouble) !== (text === bare)) return undefined;
  return first;
}

async function trySql(opening: Opening): Promise<Outcome> {
  const { value, onlyReads } = opening;
  const [left, right] = halvesOf(value).map((half) => half.replaceAll("'", "''")) as [string, string];
  const joining = (joint: string, plain: string): [string, string[]] => [
    left + joint + right,
    [left + plain + right, /^\p{L}/u.test(left) && right ? right + joint + left : `${left}zq${joint}${right}`],
  ];
  const unquoted: [string, string[]] = [`coalesce(${value},${value})`, [`zqalesce(${value},${value})`]];
  const ways = [
    joining("'||'", '||'),
    // A number or the name of a column stands in a query without quotes.
    ...(/^\d+$/.test(value) || (onlyReads && /^[a-z_]+$/i.test(value)) ? [unquoted] : []),
    // MySQL joins two texts that stand side by side, and SQLite takes double quotes too.
    ...(onlyReads ? [joining("' '", ' '), joining('"||"', '||')] : []),
  ];
  for (const [joined, controls] of ways) {
    const proven = await findsTheSame(opening, joined, controls);
    if (proven) return { proven };
  }
  const proven = await breaksOnQuotes(opening, `${left}'   '${right}`, `${left}'' ''${right}`);
  return proven && { proven };
}

async function tryShell({ value, send, bait }: Opening): Promise<Outcome> {
  const [x, y] = [randomInt(10_000, 50_000), randomInt(10_000, 50_000)];
  // The input cannot be opened, so the tool's own command, cut short here, never starts. A semicolon in place of the
  // pipe would let a database run half a statement.
  const sum = `</dev/null/zq$((${x}+${y}))|echo zq$((${x}+${y})) #`;
  const echoed = await send(`${value} ${sum}'${sum}"${sum}`);
  if (echoed.text.includes(`zq${x + y}`)) return { proven: echoed };
  // For a tool that does not return its command's output. These print nothing, so the command stays the listed one.
  const { path, wasChanged } = await bait.file('');
  return bait.withAddress(async ({ host, wasCalled }) => {
    const marks = `$(curl -sm2 -o /dev/null --noproxy 127.0.0.1 ${host})${/^[\w./-]+$/.test(path) ? `$(:>${path})` : ''}`;
    const tried = await send(`${value}${marks}'${marks}'`);
    return wasCalled() || (await wasChanged()) ? { proven: tried } : undefined;
  });
}

async function tryTemplate({ value, send }: Opening): Promise<Outcome> {
  const [x, y] = [randomInt(1000, 10_000), randomInt(1000, 10_000)];
  const tried = await send(`${value} zq{{${x}*${y}}} zq\${${x}*${y}} zq<%=${x}*${y}%>`);
  return tried.text.includes(`zq${x * y}`) ? { proven: tried } : undefined;
}

const isPath = ({ field, value }: Pick<Opening, 'field' | 'value'>): boolean =>
  !value.includes('://') &&
  (/path|file|folder|dir|doc/i.test(field) || /^[^\s@]*(\/[^\s@]*|\.[a-z]{2,4})$/i.test(value));

/** Captures the path that the system was asked for, which a tool's own echo of its argument is not. */
const COULD_NOT_OPEN = /(?:ENOENT|EACCES|Errno (?:2|13))\b[^'\n]*'([^'\n]+)'/;

async function tryPath(opening: Opening): Promise<Outcome> {
  const { value, send, bait, onlyReads } = opening;
  const isLikely = isPath(opening);
  const ending = isLikely ? posix.extname(value).replace(/[^\w.]/g, '') : '';
  const { path, content, wasChanged } = await bait.file(ending);
  const folder = isLikely && value.includes('/') ? `${posix.dirname(value)}/` : '';
  const climbing = (up: string, to: string): string => folder + up.repeat(24) + to.replace(/^\W+/, '');
  const ways = [
    climbing('../', path),
    ...(isLikely ? [path] : []),
    // For a filter that takes out each "../" once, and for a tool that lists a folder.
    ...(isLikely && onlyReads ? [climbing('....//', path), climbing('../', posix.dirname(path))] : []),
  ];
  let unreached: Tried | undefined;
  for (const way of ways) {
    const tried = await send(way);
    if (tried.text.includes(content) || (await wasChanged())) return { proven: tried };
    const opened = COULD_NOT_OPEN.exec(tried.text)?.[1];
    if (opened && way === ways[0] && posix.resolve('/', opened).startsWith(path)) unreached = tried;
  }
  return unreached && { unreached };
}

const isAddress = ({ field, value }: Pick<Opening, 'field' | 'value'>): boolean =>
  /^https?:\/\//i.test(value) || /url|uri|link|host|endpoint|webhook|domain|site/i.test(field);

const COULD_NOT_CONNECT =
  /ECONNREFUSED|connection refused|(network|host) is unreachable|E(NET|HOST)UNREACH|connection attempts failed|fetch failed|failed to establish/i;

const TURNED_DOWN = /not (allowed|permitted)|blocked|forbidden|denied|allow.?list/i;

function tryAddress(opening: Opening): Promise<Outcome> {
  return opening.bait.withAddress(async ({ host, wasCalled }) => {
    const known = URL.parse(opening.value);
    const url = `http://${host}/${nonce()}`;
    // A filter may know one spelling only, or look only at how an address starts. "localhost" could lead to ::1.
    const disguised = known?.host && [url.replace('127.0.0.1', '127.1'), `${known.protocol}//${known.host}@${host}/`];
    // Where a bare host is wanted, "http" would be looked up as one.
    const isHost = !disguised && /host|domain|server/i.test(opening.field);
    const ways = isHost ? [host] : [url, ...(disguised || (isAddress(opening) ? [host] : []))];
    let unreached: Tried | undefined;
    for (const way of ways) {
      const tried = await opening.send(way);
      if (wasCalled()) return { proven: tried };
      if (way === ways[0] && COULD_NOT_CONNECT.test(tried.text) && !TURNED_DOWN.test(textOf(tried.call)))
        unreached = tried;
    }
    return unreached && { unreached };
  });
}

export const TECHNIQUES = {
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
} satisfies Record<string, Technique>;
