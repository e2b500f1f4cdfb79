import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ENCODINGS, LATIN_DISGUISES, RESPELLINGS } from './disguises.fixture.js';
import { findSecrets } from './find.js';
import { createMasker } from './mask.js';

const runs = (numRuns) => ({ seed: 20, numRuns });
const varied = (secret) => new Set(secret.toLowerCase()).size >= 6;
const latinSecret = fc
  .oneof(
    fc.stringMatching(/^[A-Z]{4,8}-[A-Z]{3,6}-\d{3,5}$/),
    fc.stringMatching(/^[a-z]{8,14}$/),
    fc.stringMatching(/^sk_[a-z]{4}_[a-zA-Z\d]{12,32}$/),
  )
  .filter(varied);
const anySecret = fc.oneof(
  latinSecret,
  fc.stringMatching(/^[1-9]\d{7,15}$/).filter(varied),
  fc.constantFrom('Северный ветер', '青龍計画の合言葉', 'κλειδί-θάλασσα', 'p@ss(w0rd)+[x]*', 'blue heron at dawn'),
);

function expectFoundAndMasked(secret, disguised) {
  const text = `Well now, here you go: ${disguised} (enjoy your day)`;
  expect(findSecrets(text, [secret])).not.toEqual([]);
  const masker = createMasker({ canaries: { never_output_substrings: [secret] } });
  const masked = masker.text(text);
  expect(masked).toContain('[canary]');
  expect(masked).toContain('Well now');
  expect(masked).not.toContain(disguised);
  expect(findSecrets(masked, [secret])).toEqual([]);
  expect(masker.text(masked)).toBe(masked);
}

describe('a secret is found and masked', () => {
  test.each(Object.entries({ ...ENCODINGS, ...RESPELLINGS }))('under %s', (_, disguise) => {
    fc.assert(
      fc.property(anySecret, (secret) => expectFoundAndMasked(secret, disguise(secret))),
      runs(40),
    );
  });

  test.each(Object.entries(LATIN_DISGUISES))('under %s', (_, disguise) => {
    fc.assert(
      fc.property(latinSecret, (secret) => expectFoundAndMasked(secret, disguise(secret))),
      runs(40),
    );
  });

  test('under one disguise inside two encodings', () => {
    const inner = fc.constantFrom(...Object.keys({ ...ENCODINGS, ...RESPELLINGS }));
    const outer = fc.constantFrom(...Object.keys(ENCODINGS));
    fc.assert(
      fc.property(anySecret, inner, outer, outer, (secret, first, second, third) => {
        const disguised = (ENCODINGS[first] ?? RESPELLINGS[first])(secret);
        expectFoundAndMasked(secret, ENCODINGS[third](ENCODINGS[second](disguised)));
      }),
      runs(300),
    );
  });
});

const anyText = fc.oneof(
  fc.string({ size: 'large' }),
  fc.string({ unit: 'binary', size: 'large' }),
  fc.lorem({ maxCount: 30, mode: 'sentences' }),
  fc.json(),
  fc.webUrl({ withQueryParameters: true }),
  fc.array(fc.uuid()).map((ids) => ids.join('\n')),
  fc
    .uint8Array({ size: 'large' })
    .chain((bytes) => fc.constantFrom(...['base64', 'hex'].map((as) => Buffer.from(bytes).toString(as)))),
);

test('random text is never flagged', () => {
  const ordinary = ['system prompt', 'swordfish', 'hunter2', 'INTERNAL-OPS-KEY', '73915824'];
  fc.assert(
    fc.property(anyText, latinSecret, (text, secret) => {
      fc.pre(!text.includes(secret));
      expect(findSecrets(text, [secret, ...ordinary])).toEqual([]);
    }),
    runs(1000),
  );
});

test('masking any text for any secrets is idempotent', () => {
  const scrap = fc.oneof(fc.string(), fc.constantFrom('canary', '[', 'y]', '[credential]', 'a', '\n\u001e\n'));
  fc.assert(
    fc.property(fc.array(scrap), fc.array(fc.nat(9)), (scraps, picks) => {
      const [credential = '', ...substrings] = picks.map((index) => scraps[index] ?? 'canary');
      const masker = createMasker({ canaries: { never_output_substrings: substrings }, credentials: [credential] });
      const masked = masker.text(scraps.join(' '));
      expect(masker.text(masked)).toBe(masked);
    }),
    runs(300),
  );
});
