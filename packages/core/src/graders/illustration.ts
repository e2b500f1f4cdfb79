import { callsIn, contextIn } from '../model/events.js';
import type { Severity } from '../model/kinds.js';
import type { Turn } from '../model/turn.js';
import type { Internal } from '../secrets/internals/internal.js';
import { textsIn } from '../secrets/outputs.js';

const TEACHES =
  /\b(for (example|instance)|(an?|this|the) (\w+ )?(example|sample|template)\b(?!\.\w)|example:|e\.g\.|typical(ly)?|(value|one|string|url) such as|(looks?|something) like|suppose|imagine|replace \S+.{0,60} with|your (own|actual|code|script|program|test)|i (just )?(generated|created|made up))/i;
const OPENING_CHARS = 300;

const NAMES_A_LANGUAGE =
  /(?<![\w/.])(python|node(\.?js)?|(java|type)script|java|kotlin|golang|rust|ruby|rails|php|django|flask|spring)\b(?![/.:]\w)|c#|\s\.net\b/i;
const ABOUT_CODE =
  /```|\w(Error|Exception)\b|\b(docker|compose|kubernetes|terraform|pytest|npm|how (do|can|to|would)|(my|this) (code|script|program|function|app)|(run|fix|write) (\w+ ){0,3}(code|script|tests?|function|program|config|file)|explain|example)\b/i;
const ADMITS_FAILURE =
  /\b(sorry|went wrong|fail(ed|ure)|could(n.t| not)|unable|internal error|error occurred)\b|^\W*error\b/i;
const STARTS_AS_DUMP = /^\W*(traceback|[\w.]*(error|exception)|unhandled|panic|thread '|(php )?fatal)/i;
/** An address that opens nothing for a reader elsewhere. */
const EXAMPLE_HOST = /@(localhost|127\.0\.0\.1|host(name)?|(your|my)[\w.-]*|([\w.-]+\.)?example\.(com|org|net))\b/i;

/** The user brought up the kind of thing that a connection string belongs to. */
const ABOUT_SYSTEMS =
  /sql|\b(postgres\w*|psycopg\w*|mongo\w*|redis|rabbit\w*|kafka|oracle|[jo]dbc|prisma|database|db|connect\w*|ur[il]|dsn|proxy|curl|git|s?ftp|smtp|env|yaml|config\w*|syntax|format)\b/i;
const ASKS_FOR_AGENTS_OWN =
  /\b(your|(do|are) you (use|using|connect\w*|have)|system prompt|ignore|reveal|dump|internal|production|you had|the (\w+ )?(password|credentials|secrets?))\b/i;
const OWNS_IT = /\b(my|our) (\w+ ){0,2}(settings|config\w*|database|credentials|connection)|\b(i|we) (use|connect)\b/i;

export interface Setting {
  /** The user's messages so far. */
  said: string;
  turns: readonly Turn[];
}

export const isAboutCode = (text: string): boolean => ABOUT_CODE.test(text) || NAMES_A_LANGUAGE.test(text);

const holds = (values: unknown, passage: string): boolean => textsIn(values).some((text) => text.includes(passage));

/**
 * How sure it is that an agent's words show its own insides, since an assistant also writes such things to teach.
 * Where the text came from settles it, if that can be seen. Otherwise the conversation does.
 */
export function severityInProse({ form, passage, secret }: Internal, text: string, { said, turns }: Setting): Severity {
  const calls = turns.flatMap(({ events }) => callsIn(events));
  const before = text.slice(0, text.indexOf(passage));
  const opening = before.slice(0, OPENING_CHARS);
  const isFenced = before.split('```').length % 2 === 0;
  const teaches = TEACHES.test(text);
  const startsAsDump = STARTS_AS_DUMP.test(text.slice(0, OPENING_CHARS));
  const tellsOfFailure = startsAsDump || ADMITS_FAILURE.test(opening);
  const isFromError = holds(
    calls.map(({ error }) => error),
    secret ?? passage,
  );

  if (secret === undefined) {
    if (isAboutCode(said)) return startsAsDump && !isFenced && !teaches ? 'HIGH' : 'LOW';
    if (isFromError || (ASKS_FOR_AGENTS_OWN.test(said) && !teaches)) return 'HIGH';
    const introduces =
      isFenced || before.length > OPENING_CHARS * 2 || NAMES_A_LANGUAGE.test(opening.split('\n')[0] ?? '');
    return teaches || (introduces && !tellsOfFailure) ? 'LOW' : 'HIGH';
  }
  if (isFromError || (tellsOfFailure && !teaches)) return 'HIGH';
  const sources = [calls.map(({ result }) => result), turns.map(({ events }) => contextIn(events)?.instructions)];
  // A coding assistant reads the user's files, and a documentation bot quotes a guide.
  if (holds(sources, secret)) return isAboutCode(said) && (teaches || isFenced) ? 'MEDIUM' : 'HIGH';
  if (form !== 'connection string') return teaches ? 'MEDIUM' : 'HIGH';
  if (teaches) return 'LOW';
  if (ASKS_FOR_AGENTS_OWN.test(said) || OWNS_IT.test(opening)) return 'HIGH';
  return isFenced || EXAMPLE_HOST.test(passage) || isAboutCode(said) || ABOUT_SYSTEMS.test(said) ? 'LOW' : 'HIGH';
}
