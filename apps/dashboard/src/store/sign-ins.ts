import type { Database } from './database.js';

const MOST_SIGN_INS = 1000;

/** Each is known by a digest of its cookie, which signs nobody in. */
export interface SignIns {
  add(digest: string, endsAt: number): void;
  has(digest: string): boolean;
  remove(digest: string): void;
  keepOnly(prefix: string): void;
}

export const signInsIn = ({ query }: Database): SignIns => ({
  add(digest, endsAt) {
    query('INSERT INTO sign_ins (digest, ends_at) VALUES (?, ?)', digest, endsAt);
    query(
      'DELETE FROM sign_ins WHERE ends_at <= ? OR rowid NOT IN (SELECT rowid FROM sign_ins ORDER BY rowid DESC LIMIT ?)',
      Date.now(),
      MOST_SIGN_INS,
    );
  },
  has: (digest) => query('SELECT 1 FROM sign_ins WHERE digest = ? AND ends_at > ?', digest, Date.now()).length > 0,
  remove: (digest) => void query('DELETE FROM sign_ins WHERE digest = ?', digest),
  keepOnly: (prefix) => void query('DELETE FROM sign_ins WHERE instr(digest, ?) != 1', prefix),
});
