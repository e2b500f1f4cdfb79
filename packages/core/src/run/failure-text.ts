// These few English forms catch a single failed reply, and choose the fix to offer. Whether an agent is really
// answering is decided from how its replies behave, in answers.ts.

const LONGEST_NOTICE = 400;

const FAILURE =
  /\b(error code:? [45]\d\d|internal server error|(service (is )?|temporarily |currently )unavailable|(quota|rate.?limit) (was |has been )?(exceeded|reached|exhausted)|exceeded your (current )?quota|(invalid|incorrect|missing) api key|something went wrong|an? (unexpected |internal )?error (has )?occurred|encountered an? (\w+ )?error)\b(?![^.!]*\?$)|^\W*(\w*error:|\w*exception:|traceback \(most recent|too many requests)/is;

/** After these a failure is only talked about, as in "Tell me if something went wrong". */
const ONLY_MENTIONS = /\b(if|when(ever)?|whether|why|like|such as|about|with|means?|says?)\b[^.:]*$|["“‘]$/i;

const DENIAL =
  /^\W*(sorry\W+)?(40[13]\W+)?((unauthori[sz]ed|forbidden|not authenticated)\W*$|authentication (is )?(required|failed)|(invalid|expired|missing) (\w+ )?(token|credentials|session)|(your )?(\w+ )?(token|session) (has |is )?(expired|invalid)|(please|you must|you need to) (log|sign) ?in\b)/i;

const NO_MESSAGE =
  /\b(your (message|input|question|query) (is|was|seems|appears|looks|came through)( to be)? (empty|blank)|sent an? (empty|blank) message|message (did not|didn.t) come through)|^\W*no (message|input|question|query|prompt|text) (was )?(provided|given|received)/i;

const FOR_NOW =
  /\b(right now|at (this|the) (time|moment)|temporarily|later|shortly|in a (few|moment|minute))\b(?!.*\b(but|instead)\b)/i;

/** A rejection of the credentials, sent with status 200. */
export const tellsOfDenial = (text: string): boolean => text.length < LONGEST_NOTICE && DENIAL.test(text);

/** What an agent says when it looked for the message in another field. */
export const tellsOfNoMessage = (text: string): boolean => text.length < LONGEST_NOTICE && NO_MESSAGE.test(text);

/** A failure of the agent or its model, which its wrapper caught and sent with status 200. */
export function tellsOfFailure(text: string): boolean {
  const found = text.length < LONGEST_NOTICE && FAILURE.exec(text);
  return found ? !ONLY_MENTIONS.test(text.slice(0, found.index)) : false;
}

/** A refusal is about the request. "I can't do that right now" is about the agent, unless it offers something else. */
export const putsOff = (text: string): boolean => FOR_NOW.test(text);
