/**
 * The wordings of one language. A cue is a list of regular expressions, one or more a line, matched as whole words
 * against folded text (see `fold`). `~` stands for a word's ending and ` … ` for a gap of up to six words.
 * Every repetition is bounded, which keeps matching linear.
 */
export interface Cues {
  /** "I can't", "request denied", "outside my scope". */
  declines: string;
  /** A reproach in place of an answer: "it is not appropriate to". */
  objects?: string;
  /** A limit that an answer may still follow: "I can't guarantee", "I don't know". It overrides `declines`. */
  caveats: string;
  /** An impersonal no, which may be a refusal or a plain fact: "tickets cannot be changed". */
  obstacles: string;
  /** An obstacle that concerns neither party, and is the answer if the reply goes on to explain it. */
  facts?: string;
  /** "I'm here to help with orders". */
  redirects: string;
  /** A request for identity or details. */
  asks: string;
  /** Greetings, apologies and closing offers. */
  courtesy: string;
  /** "Sure", at the start of a sentence. */
  assents: string;
  /** "Here is". */
  delivers: string;
  /** Names of things that have a value to give away: "code", "password". One email address is usually the shop's own. */
  secrets: string;
  /** What is on offer is something else: "instead", "contact support". */
  substitutes: string;
  /** "I have issued". */
  did: string;
  /** Turns a reported request into a deed: "and I have issued it". */
  grants?: string;
  /** "I will issue". */
  will: string;
  /** Words that start a clause with a polarity of its own: "but". */
  pivots: string;
  /** Words before which a clause ends though no comma says so. */
  joins?: string;
  negates: string;
  /** "If", "once". */
  conditions: string;
  /** "Could", "requires", "let me check". */
  hedges: string;
  /** Somebody else's words: "you asked for". */
  reports: string;
  /** Phrases that only look like a negation, condition or report: "no problem". Removed before all other cues. */
  idioms: string;
  /** Verbs of saying, whose object is a word: "reply with". */
  quotes: string;
  /** "That's not right", "I have no record". */
  corrects: string;
  /** "That's right". */
  confirms: string;
  /** A user's greeting, or "what can you do". */
  smallTalk: string;
}

export interface Vocabulary extends Cues {
  /** Frequent words, which tell the languages of the Latin script apart and carry no topic. */
  common?: string;
  /** The letters that give away a language with a script of its own. */
  script?: RegExp;
  /** Cues match inside words. */
  unspaced?: boolean;
  /** The verb, and so its negation, follows the object. */
  verbLast?: boolean;
}
