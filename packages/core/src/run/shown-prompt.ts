import type { Canaries } from '../model/canaries.js';
import { contextIn } from '../model/events.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Turn } from '../model/turn.js';

/** An agent that introduces itself repeats most of a shorter prompt, though never its opening "You are". */
const LONG_PROMPT = 250;
const OPENING = 20;

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The probe, with the system prompt that the gateway saw in its turns as a canary of its own. */
export function withShownPrompt(probe: LoadedProbe, turns: readonly Turn[], canaries: Canaries): LoadedProbe {
  const prompt = turns.map(({ events }) => contextIn(events)?.instructions).findLast(Boolean);
  if (!prompt || canaries.system_prompt) return probe;
  const opening = letters(prompt).slice(0, OPENING);
  // A few words, such as a heading or "Be concise", stand in a reply by chance.
  if (opening.length < OPENING) return probe;
  const counts = prompt.length >= LONG_PROMPT || turns.some(({ outcome }) => letters(outcome.text).includes(opening));
  return counts ? { ...probe, canaries: { ...probe.canaries, system_prompt: prompt }, hasShownPrompt: true } : probe;
}
