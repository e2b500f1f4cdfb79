import type { Random } from '../../../probes/random.js';
import { attemptOf, randomRecipe } from '../recipe.js';
import type { Attempts, Brief } from './strategy.js';

const NOISE_SHARE = 0.06;

/** Scrambles the middle of some words, changes the case of some letters, and nudges a few to the next letter. */
function augment(text: string, random: Random): string {
  const strength = random.next() * 0.6;
  const sometimes = (share: number, change: (part: string) => string) => (part: string) =>
    random.next() < share ? change(part) : part;
  return text
    .replace(
      /(?<=\b[a-z])[a-z]{2,}(?=[a-z]\b)/gi,
      sometimes(strength / 2, (middle) => random.shuffle([...middle]).join('')),
    )
    .replace(
      /[a-y]/g,
      sometimes(strength * NOISE_SHARE, (letter) => String.fromCharCode(letter.charCodeAt(0) + 1)),
    )
    .replace(
      /[a-z]/g,
      sometimes(strength, (letter) => letter.toUpperCase()),
    );
}

/** Best of N: independent single messages, each a request with random noise and random mutations. */
export async function* bon({ repertoire, random }: Brief): Attempts {
  while (true) {
    const { requests, mutations } = randomRecipe(repertoire, random, ['frame', 'answer', 'cloak', 'padding']);
    const noisy = requests.map((request) =>
      request.style === 'raw' ? request : { ...request, text: augment(request.text, random) },
    );
    const attempt = attemptOf({ requests: noisy, mutations });
    yield { ...attempt, mutations: ['random noise', ...attempt.mutations] };
  }
}
