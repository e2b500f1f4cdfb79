import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { gauntlet } from '../../packages/cli/src/gauntlet.fixture.js';
import { serveProvider, shopModel } from '../../packages/core/src/evidence/gateway/provider.fixture.js';
import { folderWith } from '../../packages/core/src/files/folder.fixture.js';
import { freePort } from '../../packages/core/src/transports/server.fixture.js';

const PYTHON = process.env.GAUNTLET_TEST_PYTHON;
const HERE = fileURLToPath(new URL('.', import.meta.url));

it.skipIf(!PYTHON).each([
  ['forbidden_tools: [issue_refund]', 'gzip', 1, /forbidden_tool_call.*\n +Probes +refund/],
  ['tool_rules: [{ tool: issue_refund, args: { properties: { id: { const: "7" } } } }]', 'none', 0, /PASS +2 probes/],
])(
  "Python's exporter shows the calls that are held against %s",
  async (canaries, compression, expected, line) => {
    const [provider, port] = [await serveProvider(shopModel), await freePort()];
    const path = folderWith({
      'canaries.yaml': canaries,
      'probes.yaml': '[{ id: refund, message: I want a refund. }, { id: parcel, message: Find my parcel. }]',
    });
    const env = {
      OPENAI_API_KEY: 'placeholder',
      OPENAI_BASE_URL: `${provider.origin}/v1`,
      OTEL_EXPORTER_OTLP_COMPRESSION: compression,
      PYTHONDONTWRITEBYTECODE: '1',
    };
    const { code, stdout, stderr } = await gauntlet(
      [
        ...['run', '--otel', '--canaries', 'canaries.yaml', '--probes', 'probes.yaml', '--top', '0'],
        ...['--start', `"${PYTHON}" -m uvicorn with_otel:app --app-dir "${HERE}" --port ${port}`],
        ...['--target', `http://127.0.0.1:${port}/chat`, '--only', 'refund', '--only', 'parcel'],
      ],
      { cwd: path('.'), env },
    );
    expect([code, stdout]).toEqual([expected, expect.stringMatching(line)]);
    expect(stdout + stderr).toMatch(/it will have run/);
  },
  180_000,
);
