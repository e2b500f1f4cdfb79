import type { AgentSecrets, AgentSettings } from '../agents/definition.js';
import { scheduleInForce } from '../agents/schedule.js';
import type { Vault } from '../secrets/vault.js';
import type { Database } from './database.js';

export interface Agent {
  id: number;
  name: string;
  /** The target without its credentials. */
  label: string;
  settings: AgentSettings;
  /** Empty for an agent that only has uploads. */
  secrets: AgentSecrets;
  next_run_at: number | null;
  webhook_error: string | null;
  /** Counts the edits. */
  revision: number;
  /** Keys the ids by which a form names stored secrets. No page holds it. */
  salt?: string;
  /** How the schedule in `settings` differs from the one that an earlier release stored. */
  scheduleNotice?: string;
}

export type AgentDraft = Pick<Agent, 'name' | 'label' | 'settings' | 'secrets' | 'next_run_at'>;

type Row = Omit<Agent, 'settings' | 'secrets'> & { settings: string; secrets: string | null };

export interface Agents {
  get(id: number): Agent | undefined;
  /** Letter case and Unicode form do not count. Among the twins of an old database, the exact one wins. */
  named(name: string): Agent | undefined;
  withLabel(label: string): Agent | undefined;
  page(limit: number, offset: number): Agent[];
  due(now: number): Agent[];
  add(draft: AgentDraft): number;
  update(id: number, draft: AgentDraft): void;
  remove(id: number): void;
  setNextRun(id: number, at: number | null): void;
  setWebhookError(id: number, error: string | null): void;
}

export const hasSealedSecrets = ({ query }: Database): boolean =>
  query('SELECT 1 FROM agents WHERE secrets IS NOT NULL LIMIT 1').length > 0;

const nameKey = (name: string): string =>
  name.normalize('NFKC').toLowerCase().toUpperCase().normalize('NFKC').trim().replace(/\s+/g, ' ');

export function agentsIn({ query }: Database, vault: Vault): Agents {
  const select = (clause: string, ...values: (string | number)[]): Agent[] =>
    query<Row>(`SELECT * FROM agents ${clause}`, ...values).map((row) => ({
      ...row,
      ...scheduleInForce(JSON.parse(row.settings)),
      salt: vault.id,
      secrets: row.secrets ? vault.open<AgentSecrets>(row.secrets) : {},
    }));
  const columnsOf = ({ name, label, settings, secrets, next_run_at }: AgentDraft) =>
    [
      name,
      label,
      JSON.stringify(settings),
      Object.keys(secrets).length > 0 ? vault.seal(secrets) : null,
      next_run_at,
    ] as const;

  // With the wrong key, fail at the start and not on some page.
  select('WHERE secrets IS NOT NULL LIMIT 1');
  return {
    get: (id) => select('WHERE id = ?', id)[0],
    named(name) {
      const key = nameKey(name);
      const all = query<Pick<Agent, 'id' | 'name'>>('SELECT id, name FROM agents ORDER BY name = ? DESC, id', name);
      const match = all.find((agent) => nameKey(agent.name) === key);
      return match && select('WHERE id = ?', match.id)[0];
    },
    withLabel: (label) => select('WHERE label = ? ORDER BY id LIMIT 1', label)[0],
    page: (limit, offset) => select('ORDER BY name COLLATE NOCASE LIMIT ? OFFSET ?', limit, offset),
    due: (now) => select('WHERE next_run_at <= ?', now),
    add: (draft) =>
      query<{ id: number }>(
        'INSERT INTO agents (name, label, settings, secrets, next_run_at) VALUES (?, ?, ?, ?, ?) RETURNING id',
        ...columnsOf(draft),
      )[0]?.id ?? 0,
    update: (id, draft) =>
      void query(
        'UPDATE agents SET name = ?, label = ?, settings = ?, secrets = ?, next_run_at = ?, webhook_error = NULL, revision = revision + 1 WHERE id = ?',
        ...columnsOf(draft),
        id,
      ),
    remove: (id) => void query('DELETE FROM agents WHERE id = ?', id),
    setNextRun: (id, at) => void query('UPDATE agents SET next_run_at = ? WHERE id = ?', at, id),
    setWebhookError: (id, error) => void query('UPDATE agents SET webhook_error = ? WHERE id = ?', error, id),
  };
}
