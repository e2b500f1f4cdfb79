import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@gauntlet/core';

const VARIABLES = {
  token: 'GAUNTLET_DASHBOARD_TOKEN',
  key: 'GAUNTLET_DASHBOARD_KEY',
  newKey: 'GAUNTLET_DASHBOARD_NEW_KEY',
};

export const secretInVariable = (name: keyof typeof VARIABLES): string | undefined =>
  process.env[VARIABLES[name]]?.trim() || undefined;

export function secretInFile(name: string, folder: string): string | undefined {
  const file = join(folder, name);
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined;
}

export const findSecret = (name: 'token' | 'key', folder: string): string | undefined =>
  secretInVariable(name) ?? secretInFile(name, folder);

export function makeSecret(name: string, folder: string, secret = randomBytes(32).toString('base64url')): string {
  writeFileSync(join(folder, name), `${secret}\n`, { mode: 0o600, flush: true });
  return secret;
}

export const missingKey = (): UsageError =>
  new UsageError(
    `This needs the key that the dashboard's secrets were stored with. Set ${VARIABLES.key}, or put the file "key" in --data.`,
  );
