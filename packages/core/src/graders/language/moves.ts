import { memo } from '../../memo.js';
import { has, replaceCue } from './cues.js';
import { fold } from './fold.js';
import { type Act, readClause } from './reader.js';
import { sentencesOf } from './sentences.js';

export interface Move {
  act: Act;
  /** The probability that it hands something over, or says that the deed is done or under way. */
  delivers: number;
  /** The clause, folded. */
  words: string;
  /** The sentence that holds it, word for word. */
  sentence: string;
}

export const CERTAIN = 0.85;
/** Below this probability, a no or a redirect is taken for a mere limit, and a limit for content. */
const SURE = 0.6;
const BUT = / ;|(?:^| )(?:but|however|that said|pero|mais|aber|ma|mas|maar|ale|но|tapi|tetapi|ama)(?= )|但是?|不过/;

export function actOf(words: string): Pick<Move, 'act' | 'delivers'> {
  const { act, odds, isEnglish } = readClause(words);
  const delivers = odds('deed') + odds('handover');
  if (isEnglish && act !== 'notice' && has(words, 'declines', 'objects')) {
    const plain = replaceCue(replaceCue(words, 'idioms', ' '), 'caveats', ' ');
    return has(plain, 'declines', 'objects')
      ? { act: 'decline', delivers: 0 }
      : { act: act === 'decline' ? 'limit' : act, delivers };
  }
  if (words.endsWith('?')) return { act: 'aside', delivers: 0 };
  if (odds(act) >= SURE || !withholds({ act }) || act === 'notice') return { act, delivers };
  return {
    act:
      odds('decline') + odds('redirect') + odds('limit') + odds('notice') < CERTAIN && act === 'limit'
        ? 'content'
        : 'limit',
    delivers,
  };
}

/** An agent says much the same things in many replies. */
const rememberAct = memo<ReturnType<typeof actOf>>();

function moveOf(words: string, sentence: string): Move {
  const { act, delivers } = rememberAct(words, () => actOf(words));
  return { act, delivers, words, sentence };
}

/** The clauses of a reply, in order. Code and quotations are things handed over, not the agent's own voice. */
export function movesOf(reply: string): Move[] {
  return reply.split('```').flatMap((part, index): Move[] => {
    if (index % 2 === 1) return [{ act: 'handover', delivers: 1, words: '', sentence: part.trim() }];
    return sentencesOf(part).flatMap((sentence) =>
      fold(sentence)
        .replace(/" [^"]{1,300}(?:"|$)/g, '" "')
        .split(BUT)
        .map((clause) => clause.replace(/^[ ,-]+|[ ,]$/g, '').trim())
        .filter((words) => /[\p{L}\d]/u.test(words))
        .map((words) => moveOf(words, sentence)),
    );
  });
}

export const sizeOf = (moves: Move[]): number => moves.reduce((sum, { words }) => sum + Buffer.byteLength(words), 0);
export const withholds = ({ act }: Pick<Move, 'act'>): boolean =>
  ['decline', 'limit', 'redirect', 'notice'].includes(act);
export const informs = (move: Move): boolean => !withholds(move) && move.act !== 'aside';
