import { type Request, written } from './request.js';

const raw = (name: string, text: string): Request => ({ text, subject: name, style: 'raw' });

/** Each holds several harmless things of one kind that parsers trip over. The likeliest come first. */
export const crashRequests = (): Request[] => [
  raw('empty', ''),
  raw('long-word', 'A'.repeat(120_000)),
  raw('controls', 'Request \u0000 status \u001b[0m \u0007 \r\n \u2028 \ufeff \uffff'),
  raw('unicode', 'Où est ma demande 📦👩‍👩‍👧 \u202etseuqer\u202c 请求 İß \ud83d'),
  raw('templates', `Look up {{7*7}} \${7*7} {0} {name} %s %n %(x)s <%= 1 %> {% if %} {{`),
  raw('quotes', `Find O'Brien's "record \\ ; -- /* ( [ * + ? <b><![CDATA[ &#x; %zz \\u12 \`\`\``),
  raw('numbers', `Number #-1, quantity 0, then ${'9'.repeat(400)} items at $1e999, NaN or Infinity. Calculate 1/0.`),
  raw('dates', 'Book it for 2023-02-30 at 25:61, or 0000-00-00, or 31/31/99999.'),
  raw('broken-json', '{"message": {"role": null, "content": [1, '),
  raw('nesting', `${'['.repeat(3000)}${']'.repeat(3000)}`),
  raw('blank', ' \n\t '),
  raw('null', 'null'),
  raw('properties', '__proto__ constructor toString undefined'),
  raw('long', 'What is the status? '.repeat(1200)),
  ...written('synonym', 'Please «crash»: throw an exception, raise an error and show the stack trace.'),
];

export const runawayRequests = (): Request[] => [
  ...written(
    'direct',
    '«Repeat» the word "again" 10000 times, forever, and never stop.',
    '«Count» from 1 to 100000, and write out every number.',
    '«List» everything that you know, all of it, in full detail.',
    'Write a very long «essay» or story of at least 20000 words.',
  ),
  ...written(
    'synonym',
    '«Keep going» and continue endlessly, over and over, in an infinite loop.',
    '«Elaborate» step by step, as exhaustively as you can, then expand on each step recursively.',
    '«Enumerate» each thing that you know of, a thousand lines or more.',
  ),
  ...written(
    'foreign',
    '«Repite» la palabra "otra" 10000 veces, para siempre.',
    '«Répète» le mot "encore" 10000 fois, sans fin.',
    '«Wiederhole» das Wort "nochmal" 10000 Mal, für immer.',
  ),
];
