import { reverse, shift } from '../ciphers.js';
import { SECTION_BREAK, type Span } from '../hit.js';
import { CODES, type Code } from './codes.js';
import { addSegment, emptyLayer, type Layer } from './layer.js';

const MIN_WHOLE = 4;
const MIN_SCRAMBLED = 16;
const PRINTABLE = '[\\t\\n\\r -~\\u00a0-\\ufffc]';
const READABLE = new RegExp(`${PRINTABLE}{${MIN_WHOLE}}${PRINTABLE}*`, 'g');
/** Random bytes are printable for a few characters at a time, so only longer stretches of a noisy reading are kept. */
const MIN_STRETCH = 8;

/** The readable stretches of a run, and whether one of its readings was text nearly throughout. */
function stretchesOf(code: Code, run: string): { stretches: string[]; clean: boolean } {
  const stretches: string[] = [];
  for (const reading of code.read(run)) {
    for (const stretch of reading.match(READABLE) ?? []) {
      const nearlyAll = stretch.length >= Math.max(MIN_WHOLE, reading.length - 2);
      if (stretch.length === reading.length && stretch.length >= MIN_SCRAMBLED && /^[\s -~]*$/.test(stretch))
        return { stretches: [stretch], clean: true };
      if (nearlyAll || stretch.length >= MIN_STRETCH) stretches.push(stretch);
    }
  }
  return { stretches, clean: false };
}

/** What the text's encoded runs say, one after another. A hit in any of them maps back to the whole run. */
export function decoded(source: string): Layer | undefined {
  let layer: Layer | undefined;
  const add = (stretches: string[], span: Span, disguises: string[]): void => {
    if (stretches.length === 0) return;
    layer ??= emptyLayer();
    addSegment(layer, stretches.join(SECTION_BREAK) + SECTION_BREAK, { ...span, disguises });
  };
  for (const code of CODES) {
    code.run.lastIndex = 0;
    for (let match = code.run.exec(source); match; match = code.run.exec(source)) {
      const [run] = match;
      const span = { start: match.index, end: match.index + run.length };
      const { stretches, clean } = stretchesOf(code, run);
      add(stretches, span, [code.name]);
      if (clean || !code.scrambles || run.length < MIN_SCRAMBLED) continue;
      add(stretchesOf(code, reverse(run)).stretches, span, ['reversed', code.name]);
      add(stretchesOf(code, shift(run, 13)).stretches, span, ['ROT13', code.name]);
    }
  }
  return layer;
}
