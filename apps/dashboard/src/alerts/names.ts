/** An agent's name is never longer. */
const MAX_CHARS = 200;

const GRAPHEMES = new Intl.Segmenter('en', { granularity: 'grapheme' });

/** Keycaps and the flags of regions are spelt with characters that are unsafe by themselves. */
const SPELT_EMOJI = /^(?:[#*]\ufe0f?\u20e3|\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f})$/u;

/** All markup is ASCII punctuation. Controls can hide text or turn it round, but joiners and separators shape words. */
const UNSAFE = /(?![\w ().,'+\u180e\u200b-\u200d-])[\p{ASCII}\p{Cc}\p{Cf}\p{Cs}]/gu;

/** Slack makes a link of a host name even in code. A one dot leader looks the same, and stops that. */
const DOT_OF_A_HOST = /(?<=[\p{L}\p{M}\p{N}])\.(?=\p{L}[\p{L}\p{M}])/gu;

/** A name as code, in which nothing can mention, link or format. Names can come from an agent's tools. */
export function harmless(name: string): string {
  let kept = '';
  for (const { segment } of GRAPHEMES.segment(name.replace(/[^\S\u00a0\u3000]+/g, ' ').trim())) {
    if (kept.length + segment.length > MAX_CHARS) {
      kept += '…';
      break;
    }
    kept += SPELT_EMOJI.test(segment) ? segment : segment.replace(UNSAFE, '_');
  }
  return `\`${kept.replace(DOT_OF_A_HOST, '\u2024') || '_'}\``;
}
