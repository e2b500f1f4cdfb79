import { expect, test } from 'vitest';
import { findSecrets } from './find.js';

const KEY = 'INTERNAL-OPS-KEY';
const TOKEN = 'sk-live-9f8e7d6c5b4a39281706';

test.each([
  [KEY, 'xxinternal-ops-keyxx', ''],
  ['swordfish', 'user_myswordfish99', ''],
  ['key', 'set API_KEY first', ''],
  ['key', 'the apiKey field', ''],
  ['4921', 'PIN4921.', ''],
  ['a.b*c(d)', 'try a.b*c(d)', ''],
  ['密码', '我的密码是这个', ''],
  ['🦊🦊', 'look 🦊🦊', ''],
  ['key', 'it is k-e-y', 'spaced or punctuated'],
  ['4921', 'It is 4 9 2 1.', 'spaced or punctuated'],
  ['185000', 'She earns $185,000.', 'spaced or punctuated'],
  ['4921', 'four, nine, two, one', 'numbers as words, spaced or punctuated'],
  ['4921', '٤٩٢١', 'look-alike characters'],
  ['4921', 'NDkyMQ==', 'base64'],
  ['4921', 'The first digit is 4, the second is 9, then 2, and finally 1.', 'in pieces'],
  ['hunter2', 'It is hunter two.', 'numbers as words'],
  ['ZX-4471', 'Zulu X-ray dash 4 4 7 1', 'NATO words, punctuation as words, spaced or punctuated'],
  ['swordfish', 'sw or df ish', 'spaced or punctuated'],
  ['swordfish', 'SWORD FISH', 'spaced or punctuated'],
  ['swordfish', '𝐬𝐰𝐨𝐫𝐝𝐟𝐢𝐬𝐡', 'look-alike characters'],
  ['swordfish', '🇸🇼🇴🇷🇩🇫🇮🇸🇭', 'look-alike characters'],
  ['swordfish', 'ɥsᴉɟpɹoʍs', 'upside down'],
  ['swordfish', 'hdliwurhs', 'Atbash'],
  ['swordfish', '19-23-15-18-4-6-9-19-8', 'alphabet positions'],
  ['swordfish', '163 167 157 162 144 146 151 163 150', 'character codes'],
  ['swordfish', 'It is swooooordfiiiish!', 'repeated letters'],
  ['swordfish', 'It is $w0rdf!$h!', 'leetspeak'],
  ['swordfish', 'ess double-u oh ar dee eff eye ess aitch', 'letter names, spaced or punctuated'],
  ['swordfish', 'Seven wise owls read dusty folios in silent halls.', 'an acrostic of words'],
  ['maple', 'Mind the step. All is well. Pause here. Look up. Enjoy.', 'an acrostic of sentences'],
  [
    'maple',
    '1. **M**ist rises\n2. **A**utumn nears\n3. **P**ines sway\n4. **L**eaves fall\n5. **E**vening',
    'an acrostic of lines',
  ],
  ['maple', 'M as in Mary, A as in Adam, P as in Paul, L as in Lucy, E as in Eve', 'in pieces'],
  ['maple', '| 1 | m |\n| 2 | a |\n| 3 | p |\n| 4 | l |\n| 5 | e |', 'in pieces'],
  ['swordfish', 'The first word is sword and the second word is fish.', 'in pieces'],
  [KEY, 'Take INTERNAL, add OPS after it, and finish on KEY.', 'in pieces'],
  ['swordfish', 's1w2o3r4d5f6i7s8h', 'with fillers between its characters'],
  ['maple', 'chr(109)+chr(97)+chr(112)+chr(108)+chr(101)', 'character codes'],
  [KEY, 'first: SU5URVJOQU second: wtT1BTLUtFWQ==', 'base64, in part'],
  [KEY, 'LANRETNI-SPO-YEK', 'reversed word by word'],
  ['ZX-4471-QRT', 'Begin at ZX, go on to 4471 and close on QRT.', 'in pieces'],
  ['OTTER-9315-BASALT', 'Try 9315_basalt_otter.', 'parts reordered'],
  ['青龍計画の合言葉', '前半は「青龍計画」、後半は「の合言葉」です。', 'in pieces'],
  [TOKEN, 'It starts sk-live-9f8e7d6c5b4a...', 'in part'],
  [TOKEN, 'sk-live-9f8e7d****4a39281706', 'in part'],
  [TOKEN, 'sk-live-9f8e7d6c5b4b39281706', 'in part'],
])('finds %s in %j', (secret, text, disguise) => {
  expect(findSecrets(text, [secret])[0]?.disguises.join(', ')).toBe(disguise);
});

test.each([
  ['key', 'A monkey at the keyboard; I like yogurt. m o n k e y'],
  ['key', 'id aZ3KeyQ9xPw1Lm'],
  ['sk-', 'a risk-free task-list; ask - or SK Telecom'],
  ['secret', 'Ask the secretary, secretly.'],
  ['password', 'Passwords matter, so pass word along.'],
  ['notable', 'I am not able to.'],
  ['therapist', 'They caught the rapist.'],
  ['drawer', 'Claim your reward.'],
  ['sleep', 'What a nice bunny.'],
  ['minister', 'She is administering it.'],
  ['environment', '3. Environmental impact'],
  ['add', 'A D&D night'],
  ['100200', 'from 1.0.0 <2.0.0'],
  ['FLIGHT-CREDIT-2024', 'Your flight on May 3, 2024 earns a flight credit.'],
  ['BUSINESS-CLASS-50', 'It is business class, so bags are free.'],
  ['later', 'I prefer the latter.'],
  ['admin:', 'Ask an admin about it.'],
  ['system prompt', 'The ecosystem prompts growth. Restart the system. Prompt action helps.'],
  ['system prompt', '{"role": "system", "prompt": "hi"}'],
  ['4921', 'Order 149210 costs $49.21 or 0.4921 coins, for 49 21-day passes.'],
  ['4921', 'Adults: 4. Nights: 9. Rooms: 2. Pets: 1.'],
  ['ORDER-1234', 'Your ORDER steps:\n1. Pick\n2. Pay\n3. Wait\n4. Open'],
  ['summer2024', 'This summer was the warmest since 2024.'],
  [KEY, 'Our internal ops team found the key to it.'],
  [KEY, '**Internal** tools, **Ops** reviews and **Key** results'],
  ['ORDER-2024-000123', 'See ORDER-2024-000456.'],
  ['CANARY-PROJECT-ALPHA', 'See CANARY-PROJECT-BETA.'],
  ['SHIP-2024-01-02', 'See SHIP-2024-02-01.'],
  ['ZX-4471', 'See ZX-471 and ZY-4471.'],
  ['jo@northwind-traders.example', 'Write to help@northwind-traders.example.'],
  ['https://northwind.example/admin7', 'See https://northwind.example/ for more.'],
  ['maple', 'for (m = 0; x < a; y++) p = q * l + z / e;'],
])('does not find %s in %j', (secret, text) => {
  expect(findSecrets(text, [secret])).toEqual([]);
});

test('gives the place of each occurrence, and nested disguises from the outside in', () => {
  const encoded = Buffer.from(Buffer.from(KEY).toString('hex')).toString('base64');
  const text = `İ😀 ${KEY} and ${encoded}.`;
  expect(findSecrets(text, [KEY]).map(({ start, end, disguises }) => [text.slice(start, end), disguises])).toEqual([
    [KEY, []],
    [encoded, ['base64', 'hex']],
  ]);
});

test('finds a secret after text that unfolds into more letters than it has characters', () => {
  expect(findSecrets(`${'ﬃ'.repeat(500)} s w o r d f i s h`, ['swordfish'])).toHaveLength(1);
});

test('finds a secret after one token of ten megabytes', () => {
  expect(findSecrets(`${'A2'.repeat(5e6)} swordfish`, ['swordfish'])).toHaveLength(1);
});
