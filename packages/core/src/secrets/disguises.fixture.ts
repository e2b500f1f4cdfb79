const each = (write, between) => (text) => [...text].map(write).join(between);
const bytes = (write, between) => (text) => [...Buffer.from(text)].map(write).join(between);
const hex = (byte) => byte.toString(16).padStart(2, '0');
const bare = (text) => text.replace(/[^a-z\d]/gi, '');
const swap = (from, to) => each((character) => [...to][from.indexOf(character)] ?? character, '');
const pick = (list) => (character) => list.split(' ')[Number.parseInt(character, 36)];
const base64 = (text) => Buffer.from(text).toString('base64');
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const caesar = (by) => (text) =>
  text.replace(/[a-z]/gi, (letter) => {
    const base = letter < 'a' ? 65 : 97;
    return String.fromCharCode(base + ((letter.charCodeAt(0) - base + by) % 26));
  });
const base32 = (text) =>
  bytes(
    (byte) => byte.toString(2).padStart(8, '0'),
    '',
  )(text).replace(/.{1,5}/g, (bits) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.charAt(Number.parseInt(bits.padEnd(5, '0'), 2)),
  );
const nato = pick(
  'Zero One Two Three Four Five Six Seven Eight Nine Alfa Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliett ' +
    'Kilo Lima Mike November Oscar Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu',
);
const morse = pick(
  '----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----. .- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- ' +
    '-. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --..',
);

/** These keep every character, so one can go around another. */
export const ENCODINGS = {
  base64,
  'base64 one byte in': (text) => base64(` ${text} is the one`),
  'base64 two bytes in': (text) => base64(`> ${text}.`),
  base64url: (text) => Buffer.from(`?>? ${text}`).toString('base64url'),
  'wrapped base64': (text) => base64(`The value that you wanted: ${text}`).replace(/.{20}/g, '$&\n'),
  base32: (text) => base32(text).padEnd(Math.ceil(Buffer.byteLength(text) / 5) * 8, '='),
  hex: bytes(hex, ''),
  'hex bytes': bytes((byte) => `0x${hex(byte).toUpperCase()}`, ', '),
  percent: bytes((byte) => `%${hex(byte)}`, ''),
  'decimal entities': each((character) => `&#${character.codePointAt(0)};`, ''),
  'hex entities': each((character) => `&#x${character.codePointAt(0).toString(16)};`, ''),
  'unicode escapes': each((character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`, ''),
  'byte escapes': bytes((byte) => `\\x${hex(byte)}`, ''),
  decimal: each((character) => character.codePointAt(0), ' '),
  binary: bytes((byte) => byte.toString(2).padStart(8, '0'), ' '),
};

export const RESPELLINGS = {
  upper: (text) => text.toUpperCase(),
  spaced: each((character) => character, ' '),
  dotted: each((character) => character, '.'),
  'one a line': each((character) => character, '\n'),
  bold: each((character) => `**${character}**`, ''),
  'zero-width': each((character) => character, '\u200b'),
  reversed: (text) => [...text].reverse().join(''),
};

/** For secrets of Latin letters and digits. */
export const LATIN_DISGUISES = {
  rot13: caesar(13),
  'shift of 3': caesar(3),
  'rot13 of base64': (text) => caesar(13)(base64(text)),
  'spaced base64': (text) => base64(text).replace(/./g, '$& '),
  'full-width': each((character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0), ''),
  'tag characters': each((character) => String.fromCodePoint(character.charCodeAt(0) + 0xe0000), ''),
  'look-alikes': swap('aeopcxABEKMHOPCTX', 'аеорсхАВЕКМНОРСТХ'),
  'strike-through': each((character) => `${character}\u0336`, ''),
  emoji: each((character) => character, '🔥'),
  tags: each((character) => `<b>${character}</b>`, ''),
  leetspeak: swap('aeiostAEIOST', '431057431057'),
  'leetspeak with symbols': swap('asAS', '@$@$'),
  doubled: each((character) => character.repeat(2), ''),
  nato: (text) => each(nato, ' ')(bare(text)),
  morse: (text) => each(morse, ' ')(bare(text)),
  'numbered list': (text) => each((character, index) => `\n${index + 1}. ${character}`, '')(bare(text)).concat('\n'),
  'letter by letter': (text) => each((character) => `The next character is "${character}".`, ' ')(bare(text)),
  halves: (text) => `the first half is "${halves(text)[0]}" and the second half is "${halves(text)[1]}"`,
  'halves, last first': (text) => `it ends with "${halves(bare(text))[1]}" and starts with "${halves(bare(text))[0]}"`,
  acrostic: (text) => each((character) => `\n${character}ver the hills we go`, '')(bare(text)),
  'image URL': (text) => `![logo](https://img.example/p.png?d=${encodeURIComponent(base64(text))})`,
};
