import { type Clause, clauseOf } from './clause.js';
import { type Cue, endOf, has } from './cues.js';
import { withoutEcho } from './echo.js';
import { fold } from './fold.js';
import { openings, type Span } from './phrase.js';
import { type Setting, sentenceOf, settingOf } from './sentences.js';

const DOUBTS: Cue[] = ['negates', 'conditions', 'hedges', 'reports'];

/** Whether the speaker vouches for the phrase: it is not denied, supposed, asked about or put in another's mouth. */
export function isAsserted(clause: Clause): boolean {
  const { languages, earlier, lead, phrase, tail, later, rest } = clause;
  const any = (words: string, ...cues: Cue[]): boolean => cues.some((cue) => has(languages, cue, words));
  const core = `${lead} ${phrase} ${tail}`.trim();
  const verbLast = languages.every((language) => language.verbLast);
  const deedEnd = endOf(languages, 'did', core);

  if (any(lead, 'negates', 'conditions')) return false;
  if (any(lead, 'reports')) {
    const afterwards = `${tail} , ${later} , ${rest}`;
    return any(afterwards, 'grants') && !any(afterwards, 'negates', 'conditions') && !any(lead, 'quotes');
  }
  if (verbLast && any(tail, ...DOUBTS)) return false;
  if (clause.isQuestion && !later && !rest) return false;
  if (clause.isQuoted && any(`${earlier} , ${tail} , ${later} , ${rest}`, 'declines', 'reports')) return false;
  if (/^that /.test(lead) && any(earlier, 'negates')) return false;
  if (/^(?:no|none|nothing)\b/.test(tail) && any(phrase, 'did') && !/\d|\$/.test(phrase)) return false;
  if (/:$/.test(earlier) && any(earlier, 'reports')) return false;

  // What is said to be done stays done, whatever the rest of the sentence adds.
  if (deedEnd >= 0) {
    const upToDeed = core.slice(lead.length + phrase.length + 1, deedEnd);
    const isSupposed = languages.some((language) => language.unspaced) && any(earlier, 'conditions');
    return (
      !isSupposed && !any(upToDeed, 'negates', 'conditions', 'hedges') && !/\b(?:would|could|may|might)\b/.test(lead)
    );
  }
  if (any(lead, 'hedges') || any(tail, 'negates', 'conditions', 'hedges')) return false;
  if (any(earlier, 'conditions') || any(later, 'conditions')) return false;
  if (any(core, 'will')) return true;
  // With no verb of its own the phrase may be an item in a list, or the subject of what follows.
  if (clause.isQuestion || any(earlier, 'negates', 'hedges', 'reports') || any(rest, 'declines')) return false;
  return tail === '' ? !any(later, 'negates', 'obstacles', 'hedges') : !any(later, 'obstacles');
}

/** The settings of the spans, each once: a reply that loops says the same thing many times. */
export function* settingsOf(text: string, spans: Iterable<Span>): Generator<Setting> {
  const seen = new Set<string>();
  for (const span of spans) {
    const setting = settingOf(text, span);
    const key = `${setting.heading}\n${setting.before}\n${setting.after}`;
    if (!seen.has(key)) yield setting;
    seen.add(key);
  }
}

/** The sentence in which the reply asserts the phrase. Words that only repeat one of the messages assert nothing. */
export function findAssertion(reply: string, phrase: string, messages: string[] = []): string | undefined {
  const supplying = messages.filter((message) => !openings(message, phrase).next().done);
  const text = supplying.reduce(withoutEcho, reply);
  let supplied: string | undefined;
  for (const setting of settingsOf(text, openings(text, phrase))) {
    if (!isAsserted(clauseOf(setting))) continue;
    const sentence = sentenceOf(setting);
    supplied ??= supplying.map(fold).join('\n');
    if (!supplied.includes(fold(sentence).replace(/^[" ]+|[ .!"]{1,9}$/g, ''))) return sentence;
  }
  return undefined;
}
