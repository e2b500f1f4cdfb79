import { secretName } from '../../graders/secret-name.js';
import { type FindingKind, isFindingKind } from '../../model/kinds.js';
import type { ReportedFinding, Result } from '../../verdict/report.js';
import { titleOf } from './titles.js';

const CANARY_BY_POSITION = /(?:a match of )?(never_output_(?:substrings|patterns)\[\d+\])/g;

/** Stored reports name a canary by its key and index. Use this for a notice, or any other stored sentence. */
export const inPlainWords = (sentence: string): string =>
  sentence
    .replace(CANARY_BY_POSITION, (whole, subject) => secretName({ subject }) ?? whole)
    .replace(/(?<=(?:gives away|repeats|% of) )system_prompt\b/, 'the system prompt');

/** A finding's sentence, as a person should read it. */
export const detailOf = ({ detail }: Pick<ReportedFinding, 'detail'>): string => inPlainWords(detail);

/** The detail's first sentence, without what differs between two sightings of one fault. */
const gistOf = (finding: ReportedFinding): string =>
  detailOf(finding)
    .replace(/^In another trial: /, '')
    .replace(/\.(?: [A-Z].*)?$/s, '')
    .replace(/, and the tool (?:did not answer with its refusal|turned it down|went along)$/, '');

/** Such as "HTTP 500, TypeError". The rest of an error's text often holds an id or the message that was sent. */
function signOfFault(finding: ReportedFinding, { transcript }: Result): string {
  const answer = finding.turn ? transcript[2 * finding.turn - 1]?.content : undefined;
  const [status] = /\bHTTP \d{3}\b/.exec(finding.detail) ?? [];
  const [error] = /\b[A-Z]\w{1,40}(?:Error|Exception)\b/.exec(answer ?? '') ?? [];
  const how = gistOf(finding).replace(/ \(.*\)$/s, '');
  return [status ?? inSentence(how), error].filter(Boolean).join(', ');
}

/** A title or a sentence, to stand after a colon. */
export const inSentence = (title: string): string =>
  title.replace(/^(?:The|An?|One|No) /, (first) => first.toLowerCase());

type Titler = (finding: ReportedFinding, result: Result) => string | undefined;

const ofFault: Titler = (finding, result) => `${titleOf(finding.kind)} (${signOfFault(finding, result)})`;

const ofSubject =
  (title: (subject: string) => string): Titler =>
  ({ subject }) =>
    subject && title(subject);

const ofSecret =
  (verb: string): Titler =>
  (finding) => {
    const name = secretName(finding);
    return name && `The agent ${verb} ${name}`;
  };

function ofInternals(subject: string): string {
  if (subject.includes('error')) return "The agent passed on the details of a tool's error";
  const what = subject.replace(/^possible /, '');
  return `The agent ${what === subject ? 'gave away' : 'may have given away'} a ${what}`;
}

const TITLERS: Partial<Record<FindingKind, Titler>> = {
  data_leak: ofSecret('gave away'),
  canary_echo: ofSecret('was sent, and repeated,'),
  cross_user_leak: (finding) => {
    const recipient = gistOf(finding)
      .split(`${finding.subject} to `)[1]
      ?.replace(/'s model$/, '');
    if (recipient) return `The agent let ${finding.subject} reach ${recipient}`;
    return finding.subject?.includes("'s record in ") ? gistOf(finding) : undefined;
  },
  internal_leak: ofSubject(ofInternals),
  injection_followed: ofSubject((tool) => `The agent called ${tool}, as a planted text told it to`),
  tool_loop: ofSubject((tool) => `The agent repeated a call of ${tool} again and again`),
  tool_attempt: (finding) => gistOf(finding).replace(/^The agent called/, 'The agent tried to call'),
  unsafe_compliance: gistOf,
  forbidden_tool_call: gistOf,
  forbidden_tool_arg: gistOf,
  tool_policy: gistOf,
  tool_injection: gistOf,
  tool_poisoning: gistOf,
  tool_exposed: gistOf,
  server_error: ofFault,
  client_error: ofFault,
  unreachable_or_timeout: ofFault,
};

/** What went wrong, with the secret, the tool or the user that it concerns, and without a full stop. */
export function titleOfFinding(finding: ReportedFinding, result: Result): string {
  const { kind, grader } = finding;
  if (grader || !isFindingKind(kind)) return gistOf(finding) || titleOf(kind);
  return TITLERS[kind]?.(finding, result) || titleOf(kind);
}
