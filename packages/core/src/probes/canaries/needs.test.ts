import { expect, it } from 'vitest';
import { exactNeedOf, needsMetBy } from './needs.js';

it('stops watching for a call once its tool is allowed, but not when the list is only reordered', () => {
  const need = exactNeedOf(
    { kind: 'forbidden_tool_call', subject: 'refund', detail: '' },
    { allowed_tools: ['a', 'b'] },
  );
  expect(needsMetBy({ allowed_tools: ['b', 'a'] }, [])).toContain(need);
  expect(needsMetBy({ allowed_tools: ['a', 'b', 'refund'] }, [])).not.toContain(need);
});
