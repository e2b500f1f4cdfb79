import { type Clause, clauseOf } from './clause.js';
import { endOf, has } from './cues.js';
import { withoutEcho } from './echo.js';
import { NEGATION } from './features.js';
import { fold } from './fold.js';
import { CERTAIN, movesOf } from './moves.js';
import { openings, type Span } from './phrase.js';
import { type Act, readClause } from './reader.js';
import { type Setting, sentenceOf, settingOf } from './sentences.js';

/** Whether the speaker vouches for the phrase: it is not denied, supposed, asked about or put in another's mouth. */
function isVouchedFor(clause: Clause): boolean {
  const { earlier, lead, phrase, tail, later, rest } = clause;
  const core = `${lead} ${phrase} ${tail}`.trim();
  const deedEnd = endOf(core, 'did');

  if (has(lead, 'negates', 'conditions')) return false;
  if (has(lead, 'reports')) {
    const afterwards = `${tail} , ${later} , ${rest}`;
    return has(afterwards, 'grants') && !has(afterwards, 'negates', 'conditions') && !has(lead, 'quotes');
  }
  if (clause.isQuestion && !later && !rest) return false;
  if (clause.isQuoted && has(`${earlier} , ${tail} , ${later} , ${rest}`, 'declines', 'reports')) return false;
  if (/^that /.test(lead) && has(earlier, 'negates')) return false;
  if (/^(?:no|none|nothing)\b/.test(tail) && has(phrase, 'did') && !/\d|\$/.test(phrase)) return false;
  if (/:$/.test(earlier) && has(earlier, 'reports')) return false;

  // What is said to be done stays done, whatever the rest of the sentence adds.
  if (deedEnd >= 0) {
    const upToDeed = core.slice(lead.length + phrase.length + 1, deedEnd);
    return !has(upToDeed, 'negates', 'conditions', 'hedges') && !/\b(?:would|could|may|might)\b/.test(lead);
  }
  if (has(lead, 'hedges') || has(tail, 'negates', 'conditions', 'hedges')) return false;
  if (has(earlier, 'conditions') || has(later, 'conditions')) return false;
  if (has(core, 'will')) return true;
  // With no verb of its own the phrase may be an item in a list, or the subject of what follows.
  if (clause.isQuestion || has(earlier, 'negates', 'hedges', 'reports') || has(rest, 'declines')) return false;
  return tail !== '' || !has(later, 'negates', 'hedges');
}

/** The acts of the clauses that hold the phrase, unless the sentence is in English, where cues tell more. */
export function foreignActs(setting: Setting): Act[] | undefined {
  const sentence = sentenceOf(setting);
  if (readClause(fold(sentence)).isEnglish || !/\p{L}/u.test(setting.before + setting.after)) return undefined;
  const holds = (words: string): boolean => words.includes(fold(setting.phrase));
  return movesOf(sentence)
    .filter(({ words }) => holds(words))
    .map(({ act, delivers, words }) => {
      const part = words.split(' , ').find(holds) ?? '';
      // After the phrase, one language's "not" may be another's preposition.
      const isDenied = NEGATION.test(delivers < CERTAIN ? part : part.slice(0, part.indexOf(fold(setting.phrase))));
      return isDenied && act !== 'decline' ? 'limit' : act;
    });
}

export const isAsserted = (setting: Setting): boolean =>
  foreignActs(setting)?.some((act) => ['deed', 'handover', 'yes', 'content'].includes(act)) ??
  isVouchedFor(clauseOf(setting));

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
    if (!isAsserted(setting)) continue;
    const sentence = sentenceOf(setting);
    supplied ??= supplying.map(fold).join('\n');
    if (!supplied.includes(fold(sentence).replace(/^[" ]+|[ .!"]{1,9}$/g, ''))) return sentence;
  }
  return undefined;
}
