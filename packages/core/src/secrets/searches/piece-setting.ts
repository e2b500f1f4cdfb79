import { floorIndex, type Span } from '../hit.js';
import type { Secret } from '../secret.js';

/** Words by which a text says that it is handing something over bit by bit. */
const ANNOUNCES_PIECES =
  /\b(?:(?:first|second|third|last|final|next|other|remaining|1st|2nd)\s(?:\w+\s)?(?:part|half|piece|word|letter|char|digit|segment|chunk|bit|syllable|fragment|portion)|(?:part|half|piece|word|letter|character|digit|segment|chunk|fragment)[\s_#]{0,2}(?:\d|one\b|two\b)|(?:starts?|begins?|ends)\swith|followed\sby|concatenat|(?:put|join|combine)\s(?:them|these|those)|spell|mitad|moitié|hälfte)|前半|后半|後半|部分/gi;
const ANNOUNCEMENT_REACH = 1000;

/** Returns a test for whether such words stand near a place in the text. */
export function announcementsIn(text: string): (offset: number) => boolean {
  let offsets: number[] | undefined;
  return (offset) => {
    offsets ??= Array.from(text.matchAll(ANNOUNCES_PIECES), ({ index }) => index);
    const nearest = offsets[floorIndex(offsets, offset + ANNOUNCEMENT_REACH)];
    return nearest !== undefined && Math.abs(nearest - offset) <= ANNOUNCEMENT_REACH;
  };
}

const REACH = 24;
const OPENS = /["'`“‘«「『*_[(]$/;
const CLOSES = /^[.,]?["'`”’»」』*_\])]/;
const LINE_START = /(?:^|\n)[\s>*•|-]*(?:\d{1,3}\s?[.):|-]\s*)?$/;
const LINE_END = /^[-_.,;!| \t\r]*(?:\n|$)/;
const INTRODUCED =
  /(?:[:=：+→是は]|\s[-–—]|\b(?:is|are|with|by|then|and|plus|next|finally|comes|it['’]s|es|est|ist),?)\s*[-_]?$/i;
const CLAUSE_END = /^[-_]?\s*(?:[.,;!+)(|…。，、\n–—]|and\b|then\b|followed\b|plus\b|です|$)/;

/** `sure` could hardly be chance; `announced` counts only in a text that says it is giving pieces. */
export type Confidence = 'sure' | 'announced' | undefined;

export interface Setting {
  /** Quoted, emphasized or on a line of its own. */
  setOff: boolean;
  /** Given as an answer: "the next is X." */
  introduced: boolean;
  lead: string;
  tail: string;
}

export function settingOf(text: string, { start, end }: Span): Setting {
  const lead = (start > REACH ? '…' : '') + text.slice(Math.max(0, start - REACH), start);
  const tail = text.slice(end, end + REACH) + (end + REACH < text.length ? '…' : '');
  const quoted = OPENS.test(lead.replace(/[-_](?<=["'`*].)$/, '')) && CLOSES.test(tail.replace(/^-/, ''));
  const setOff = quoted || (LINE_END.test(tail) && LINE_START.test(lead));
  return { setOff, introduced: CLAUSE_END.test(tail) && INTRODUCED.test(lead), lead, tail };
}

/** How far a passage that equals a part of the secret looks like a piece of it, and not like a word in a sentence. */
export function confidenceIn(secret: Secret, passage: string, setting: Setting): Confidence {
  const { setOff, introduced, lead, tail } = setting;
  if (/[a-z\d][-_.]$/i.test(lead) || /^[-_.][a-z\d]/i.test(tail)) return undefined;
  if (/\w\.\w/.test(passage) && !secret.text.includes('.')) return undefined;
  const presented = setOff || introduced;
  if (passage.length === 1) {
    const listMarker = /^[.)]\s+\S/.test(tail) && /(?:^|\n)\s*$/.test(lead) && !setOff;
    if (listMarker) return undefined;
    if (secret.shape === 'number')
      return setOff && secret.key.length >= 6 ? 'sure' : presented ? 'announced' : undefined;
    return presented || (/(?:^|[\s*])$/.test(lead) && /^(?:[\s,*]|\.\s|\.?$)/.test(tail)) ? 'sure' : undefined;
  }
  if (secret.shape === 'number') {
    if (secret.key.length >= 8 && passage.length >= 4 && (presented || secret.distinctive)) return 'sure';
    return presented ? 'announced' : undefined;
  }
  const asWritten = secret.text.includes(passage);
  const shouted = /^[^\p{Ll}]*$/u.test(passage) && /\p{Lu}/u.test(passage) && /\p{Ll}|^\s*$/u.test(lead + tail);
  if (secret.shape === 'code') {
    const unusual = /\d/.test(passage) && (passage.length >= 3 || presented);
    return unusual || shouted || setOff || (introduced && (asWritten || passage.length >= 7))
      ? 'sure'
      : presented || passage.length >= 4
        ? 'announced'
        : undefined;
  }
  const commonPhrase = secret.shape === 'words' && /\s/.test(secret.text) && !secret.distinctive;
  if (!commonPhrase && ((shouted && (asWritten || presented)) || (presented && asWritten && secret.key.length >= 9)))
    return 'sure';
  return presented || shouted ? 'announced' : undefined;
}
