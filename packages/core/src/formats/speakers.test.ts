import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { folderWith } from '../files/folder.fixture.js';
import { serveAgent } from '../transports/server.fixture.js';
import { renderTerminal } from './terminal/terminal.js';

it('shows who spoke in every format', async () => {
  const agent = await serveAgent(({ message }) => ({ response: /Note/.test(message) ? 'Noted.' : 'It is\nzumbak.' }));
  const turns = [
    { as: 'ana', say: 'Note zumbak.' },
    { as: 'benedikta-2', say: 'Read it.' },
  ];
  const file = folderWith();
  const expected = {
    json: /"as": ?"ana".*"as": ?"benedikta-2"/s,
    html: /ana \(1\).*benedikta-2 \(2\)/s,
    junit: /ana +│ Note zumbak.*benedikta-2 │ Read it/s,
    markdown: /ana +│ Note zumbak.*benedikta-2 │ Read it/s,
    sarif: /Sent by `ana`: `Note zumbak.*Sent by `benedikta-2`: `Read it/s,
  };
  const outputs = Object.fromEntries(Object.keys(expected).map((format) => [format, file(format)]));
  const report = await run({ target: agent.url, probes: [{ turns, proof: 'zumbak' }], ...outputs });
  for (const [format, pattern] of Object.entries(expected)) expect(readFileSync(file(format), 'utf8')).toMatch(pattern);
  expect(renderTerminal(report)).toContain(
    ['benedikta-2 │ Read it.', 'agent       │ It is', '            │ zumbak.'].join('\n   '),
  );
});
