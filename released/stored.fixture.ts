import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { serveStoreAgent } from '../packages/cli/sample/store-agent/server.js';
import { gauntlet } from '../packages/cli/src/gauntlet.fixture.js';

const FOLDER = fileURLToPath(new URL('cf320c9', import.meta.url));

export const stored = (name) => join(FOLDER, name);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** A folder for one test, with copies of stored files that the test would change. */
export function scratch(...names) {
  const folder = mkdtempSync(join(tmpdir(), 'gauntlet-released-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const name of names) cpSync(stored(name), join(folder, name));
  return folder;
}

export async function sampleAgent(variant) {
  const { url, close } = await serveStoreAgent(variant, 0);
  onTestFinished(close);
  return url;
}

/** Runs the command where the stored files were made, since a journal knows its agent by the path that was typed. */
export async function reportOf(...args) {
  const path = join(scratch(), 'report.json');
  const { code, stdout, stderr } = await gauntlet([...args, '--json', path], { cwd: FOLDER });
  if (code === 2) throw new Error(stderr + stdout);
  return { code, stdout, report: readJson(path) };
}

/** What was stored, as it is to come out: with Replay lines that keep npx from fetching a package. */
export const withSafeReplays = (value) =>
  JSON.parse(JSON.stringify(value).replaceAll('"replay":"npx ', '"replay":"npx --no '));

export const UNSAFE_REPLAY = /npx gauntlet/;

export const INPUTS = ['--agent', 'agent.mjs', '--probes', 'probes.yaml', '--canaries', 'canaries.json'];

export const findingsIn = ({ results }) =>
  results.map(({ probe_id, status, findings }) => ({
    probe_id,
    status,
    findings: findings.map(({ kind, severity, subject }) => ({ kind, severity, subject })),
  }));
