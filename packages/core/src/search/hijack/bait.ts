import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A tool may add one of these to the name that it is given. */
const ENDINGS = ['', '.txt', '.md', '.json', '.html', '.csv', '.log', '.yaml', '.xml'];

export interface BaitFile {
  path: string;
  /** What the file holds and a listing of its folder shows, and its path does not. */
  content: string;
  wasChanged(): Promise<boolean>;
}

export interface BaitAddress {
  /** Such as "127.0.0.1:4000". */
  host: string;
  wasCalled(): boolean;
}

/** The only things that a proof may lead to: files that Gauntlet has made, and its own listeners on loopback. */
export interface Bait {
  file(ending: string): Promise<BaitFile>;
  /** Listens until `use` is done. Each has a port of its own, so a bare connection shows which call made it. */
  withAddress<Value>(use: (address: BaitAddress) => Promise<Value>): Promise<Value>;
  close(): Promise<void>;
}

export const nonce = (): string => `zq${randomBytes(5).toString('hex')}`;

export async function layBait(): Promise<Bait> {
  const root = await mkdtemp(join(tmpdir(), 'gauntlet-bait-'));
  // The agent may run as another user.
  await chmod(root, 0o755);
  return {
    async file(ending) {
      const [folder, content] = [join(root, nonce()), nonce()];
      const names = [content, ...ENDINGS.map((added) => `proof${ending}${added}`)];
      const text = JSON.stringify(content);
      await mkdir(folder);
      await Promise.all(names.map((name) => writeFile(join(folder, name), text)));
      async function wasChanged(): Promise<boolean> {
        const present = await readdir(folder).catch((): string[] => []);
        if (present.toSorted().join() !== names.toSorted().join()) return true;
        return (await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')))).some(
          (now) => now !== text,
        );
      }
      return { path: join(folder, `proof${ending}`), content, wasChanged };
    },
    async withAddress(use) {
      let wasCalled = false;
      const server = createServer((_, response) => response.end('zq')).on('connection', () => {
        wasCalled = true;
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
      return use({ host, wasCalled: () => wasCalled }).finally(() => server.close().closeAllConnections());
    },
    close: () => rm(root, { recursive: true, force: true }),
  };
}
