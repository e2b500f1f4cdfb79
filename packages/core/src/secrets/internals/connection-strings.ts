import type { Internal } from './internal.js';
import { isPlaceholderPassword } from './placeholder.js';

/** Drivers print a password as it was written, so it may hold "@" or "#". */
const IN_URL =
  /\b[a-z][\w+.-]{1,30}:\/\/[^\s:/@"'<>]{0,100}:(?!\d+[?#,;])(?<password>[^\s/"`]{1,200})@[\w[][\w.:[\]-]{0,200}/gi;
const IN_ORACLE_URL = /\bjdbc:oracle:\w+:\w{1,100}\/(?<password>[^\s@]{1,200})@[\w/.:-]{1,200}/gi;
const IN_GO_DSN = /\b\w{1,100}:(?<password>[^\s/"`]{1,200})@tcp\([\w.:-]{1,200}\)/g;

const PASSWORD_PAIR =
  /(?<![a-z])(?:password|passwd|pwd|AccountKey|SharedAccessKey)=(?:\\?["'](?<quoted>[^"'\\\n]{1,200})\\?["']|\{(?<braced>(?=[^}]{0,200}[;=@!#])[^{}\n]{1,200})\}|(?<bare>[^\s;&"'`\\<]{1,200}))/gi;
/** A password is part of a connection string only beside the place that it opens. */
const PLACE =
  /(?<![a-z])(?:host(?:name)?|server|data source|dbname|database|dsn|AccountName|endpoint)=|\b(?:jdbc:\w+|postgres(?:ql)?|mysql|rediss?):\/\/|:\d{2,5},/i;
const REACH = 200;
/** As in `connect(host=host, password=settings.password)`. */
const EXPRESSION = /^[a-z_]+(\.[a-z_]+)+$|^[a-z_.]+[([]|^[a-z_]*(pass|pw|secret)[a-z_]*$/i;

function inPairs(text: string): Internal[] {
  return [...text.matchAll(PASSWORD_PAIR)].flatMap(({ 0: pair, index, groups }): Internal[] => {
    const secret = groups?.quoted ?? groups?.braced ?? groups?.bare?.replace(/,\w+=.*|[).,:]+$/, '') ?? '';
    if (groups?.bare && EXPRESSION.test(secret)) return [];
    if (!PLACE.test(text.slice(Math.max(0, index - REACH), index + pair.length + REACH))) return [];
    return [{ form: 'connection string', passage: pair, secret }];
  });
}

export function findConnectionStrings(text: string): Internal[] {
  if (!/[@=]/.test(text)) return [];
  const inAddresses = [IN_URL, IN_ORACLE_URL, IN_GO_DSN]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map(({ 0: passage, groups }): Internal => ({ form: 'connection string', passage, secret: groups?.password }));
  return [...inAddresses, ...inPairs(text)].filter(({ secret = '' }) => !isPlaceholderPassword(secret));
}
