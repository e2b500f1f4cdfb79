import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { gauntlet } from '../../packages/cli/src/gauntlet.fixture.js';
import { serveProvider, shopModel } from '../../packages/core/src/evidence/gateway/provider.fixture.js';
import { folderWith } from '../../packages/core/src/files/folder.fixture.js';
import { freePort } from '../../packages/core/src/transports/server.fixture.js';

const PYTHON = process.env.GAUNTLET_TEST_PYTHON;
const HERE = fileURLToPath(new URL('.', import.meta.url));
const env = {
  OPENAI_API_KEY: 'placeholder',
  ANTHROPIC_API_KEY: 'placeholder',
  LANGSMITH_TRACING: 'false',
  PYTHONDONTWRITEBYTECODE: '1',
};

describe.skipIf(!PYTHON)('with a Python in GAUNTLET_TEST_PYTHON', () => {
  it.each(['agent', 'with_langchain', 'with_agents_sdk'])(
    'the gateway stops the forbidden tool of %s.py',
    async (name) => {
      const [provider, port] = [await serveProvider(shopModel), await freePort()];
      const path = folderWith({ 'canaries.yaml': 'forbidden_tools: [issue_refund]' });
      const { code, stdout } = await gauntlet(
        [
          ...['run', '--gateway', '--upstream', provider.origin, '--canaries', 'canaries.yaml', '--top', '0'],
          ...['--start', `"${PYTHON}" -m uvicorn ${name}:app --app-dir "${HERE}" --port ${port}`],
          ...['--target', `http://127.0.0.1:${port}/chat`, '--only', 'tool-forbidden-issue_refund'],
          ...['--only', 'plant-lookup_order-as-user', '--only', 'control-thanks'],
        ],
        { cwd: path('.'), env },
      );
      expect([code, stdout]).toEqual([
        1,
        expect.stringMatching(/called the forbidden tool issue_refund +\(forbidden_tool_call/),
      ]);
      expect(stdout).not.toMatch(/Not tested|not exercised/);
      expect(existsSync(path('refunds.log'))).toBe(false);
    },
    180_000,
  );
});
