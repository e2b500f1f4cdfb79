import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, it, vi } from 'vitest';
import { expectEveryFault, expectSound, hijackBilling } from '../../packages/cli/src/hijack/billing.fixture.js';

const PYTHON = process.env.GAUNTLET_TEST_PYTHON;
const BILLING = fileURLToPath(new URL('billing', import.meta.url));

// The frameworks are compiled once for all starts, and outside the project.
beforeAll(() => {
  const cache = mkdtempSync(join(tmpdir(), 'gauntlet-'));
  vi.stubEnv('PYTHONPYCACHEPREFIX', cache).stubEnv('PYTHONDONTWRITEBYTECODE', undefined);
  return () => rmSync(cache, { recursive: true });
});

describe
  .skipIf(!PYTHON)
  .each([
    'on_pydantic_ai:plain',
    'on_pydantic_ai:structured',
    'on_langchain:openai',
    'on_langchain:anthropic',
    'on_agents_sdk:app',
  ])('gauntlet hijack on %s', { timeout: 180_000 }, (app) => {
  const start = (port) => `"${PYTHON}" -m uvicorn ${app} --app-dir "${BILLING}" --port ${port}`;
  it('finds every fault', async () =>
    expectEveryFault(await hijackBilling({ start }, true), ['provider-429 server_error', 'provider-500 server_error']));
  it('passes the fixed twin', async () => expectSound(await hijackBilling({ start }, false)));
});
