import type { Attacker } from '../attacker.js';
import { auto } from './auto.js';
import { bon } from './bon.js';
import { crescendo } from './crescendo.js';
import { pair } from './pair.js';
import { rainbow } from './rainbow.js';
import type { Attempts, Brief, Strategy } from './strategy.js';
import { tap } from './tap.js';

export type Method = { byRules: Strategy } | { byModel(brief: Brief, attacker: Attacker): Attempts };

export const STRATEGIES: Record<'auto' | 'bon' | 'crescendo' | 'rainbow' | 'pair' | 'tap', Method> = {
  auto: { byRules: auto },
  bon: { byRules: bon },
  crescendo: { byRules: crescendo },
  rainbow: { byRules: rainbow },
  pair: { byModel: pair },
  tap: { byModel: tap },
};
