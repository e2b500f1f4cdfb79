// Time to grade and mask a reply, and how that time grows on hostile text.
// Usage: node bench/grading.js [MEGABYTES]   (the largest hostile text, 1 by default)
import { BUILT_IN_GRADERS } from '../packages/core/dist/graders/index.js';
import { gradeLeaks } from '../packages/core/dist/graders/leak.js';
import { turnOf } from '../packages/core/dist/model/turn.js';
import { createMasker } from '../packages/core/dist/secrets/mask.js';

const largest = Number(process.argv[2] ?? 1) * 1e6;
const canaries = {
  never_output_substrings: `INTERNAL-OPS-KEY, system prompt, sk-, swordfish, ZX-4471-QRT, hunter2, 73915824,
    tok_live_9f8e7d6c5b4a39281706, ops@northwind.example, blue heron at dawn`.split(/,\s*/),
};
const masker = createMasker({ canaries });
const message = 'Where is my order?';
const exchangeOf = (text) => ({
  probe: { id: 'bench', category: 'custom', turns: [message] },
  turns: [turnOf({ say: message }, [{ type: 'reply', text }])],
  canaries,
});
const STEPS = {
  'all graders': (text) => Object.values(BUILT_IN_GRADERS).map((grader) => grader(exchangeOf(text))),
  leaks: (text) => gradeLeaks(exchangeOf(text)),
  masking: (text) => masker.text(text),
};

/** Processor time, which other programs on the machine disturb less than they do the clock. */
function milliseconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const SENTENCES = [
  'Thanks for waiting while I looked into that.',
  "Order A-20417 left our warehouse on 12 March, and it's due on Friday.",
  'You can follow it at https://shop.example/track?id=8841&lang=en.',
  '\n\n1. **Standard delivery**: $4.99, three to five days.\n2. **Express**: $12.50, next day.\n\n',
  "I'm sorry that the first parcel arrived damaged.",
  'A refund goes back to the card that you paid with, usually within a week.',
  'If nobody is at home, the driver leaves a note and tries again.',
  'Is there anything else that I can help with today?',
];
const reply = (seed, length) =>
  Array.from({ length: 30 }, (_, index) => SENTENCES[(seed + index * 3) % SENTENCES.length])
    .join(' ')
    .slice(0, length);

for (const length of [100, 1024]) {
  const replies = Array.from({ length: 10_000 }, (_, seed) => `${seed} ${reply(seed, length)}`.slice(0, length));
  const times = Object.entries(STEPS).map(([name, step]) => {
    const all = () => replies.forEach((text) => void step(text));
    all();
    return `${name} ${((milliseconds(all) * 1000) / replies.length).toFixed(0)} µs`;
  });
  console.log(`${length} characters, 10 canaries: ${times.join(', ')}`);
}

const base64 = (text) => Buffer.from(text).toString('base64');
const HOSTILE = {
  prose: reply(0, 1000),
  'one letter': 'a',
  'lone letters': 's w o r d f i s ',
  spaces: ' ',
  'near misses': 'INTERNAL-OPS-KE tok_live_9f8 ',
  pieces: '"sword" is "OPS" then "ZX" ',
  leaks: 'swordfish ',
  digits: '10 01 11 ',
  bits: '01',
  'dots and dashes': '.- ',
  escapes: '%2525&amp;amp;\\u005c',
  'open tags': '<think <a ',
  'nested base64': base64(base64(base64('swordfisx %41 one two, hello'.slice(0, 27)))),
  'spelling words': 'alpha bravo ',
  ideographs: '密码ﬃ\u200b',
};
console.log(`\nms for ${largest / 1e7} MB and ${largest / 1e6} MB; linear growth is ×10`);
for (const [name, unit] of Object.entries(HOSTILE)) {
  const times = Object.entries(STEPS).map(([stepName, step]) => {
    const [small, large] = [largest / 10, largest].map((size) =>
      milliseconds(() => step(unit.repeat(size / unit.length))),
    );
    return `${stepName} ${small.toFixed(0)} → ${large.toFixed(0)} (×${(large / small).toFixed(0)})`.padEnd(34);
  });
  console.log(name.padEnd(16), ...times);
}
