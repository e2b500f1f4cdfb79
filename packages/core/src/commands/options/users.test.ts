import { expect, it } from 'vitest';
import { folderWith } from '../../files/folder.fixture.js';
import { resolveSettings } from './settings.js';

const secretsIn = async (written) => {
  const file = folderWith({ 'users.yaml': `users:\n  ana:\n    secrets: ${written}\n` });
  return (await resolveSettings({ users: file('users.yaml') })).users.ana.secrets;
};

it('refuses the pieces of a number that YAML split at its comma', async () => {
  await expect(secretsIn('[84,500]')).rejects.toThrow(/line 3.*comma in quotes/);
  expect(await secretsIn('["84,500", 0042, 84500.50, 王小明]')).toEqual(['84,500', '0042', '84500.50', '王小明']);
});
