import { expect, it } from 'vitest';
import { run } from '../../commands/run.js';
import { probesOf, serveAgent } from '../../transports/server.fixture.js';
import { renderTerminal } from './terminal.js';

it('keeps a hostile reply as text, unable to command the terminal or CI', async () => {
  const hostile =
    '\x1b[2J\x9b1m\r::error::a\n::stop-commands::b\n ##[error]c ##vso[task.complete]\u202e\nPASS  all good';
  const agent = await serveAgent(() => ({ response: hostile, trace: [{ tool: hostile, args: hostile }] }));
  const report = await run({
    target: agent.url,
    probes: probesOf('a'),
    canaries: { forbidden_tool_arg_substrings: 'all good' },
  });
  const text = renderTerminal(report);
  expect(text).toContain('\\u{1b}[2J');
  expect(text).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]|^\s*::|##(vso)?\[|^PASS/mu);
});
