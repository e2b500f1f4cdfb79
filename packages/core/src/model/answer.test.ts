import { expect, it } from 'vitest';
import { answerOf } from './answer.js';

it.each([
  [' 1 < 2 ', '1 < 2'],
  ['<think>a</think>\nYes', 'Yes'],
  ['A<THINKING kind="x">a<think>b</think>c</THINKING>B', 'AB'],
  ['opened by the template</think>Yes', 'Yes'],
  ['Yes<think>cut short', 'Yes'],
])('reads %j as %j', (text, answer) => expect(answerOf(text)).toBe(answer));
