import type { Known } from '../alerts/news.js';
import type { Database } from './database.js';

export interface Line {
  text: string;
  /** The probe whose result the line links to. */
  probe?: string;
}

export interface Alert {
  id: number;
  agent_id: number;
  run_id: number;
  lines: Line[];
}

type Row = Omit<Alert, 'lines'> & { text: string };

/** Alerts that wait for their webhook. Each is raised only once, so it must outlive a kill or an outage. */
export interface Outbox {
  add(alert: Omit<Alert, 'id'>): void;
  agentsWaiting(): number[];
  oldest(agentId: number): Alert | undefined;
  remove(id: number): void;
  /** If that leaves none, the team has missed the last, and the next run is told whatever it shows. */
  removeOlderThan(time: number, agentId: number): void;
  /** What the agent's alerts have said so far, sent or not. */
  known(agentId: number): Known | undefined;
  remember(agentId: number, known: Known): void;
  forget(agentId: number): void;
}

/** The first release stored one line of plain text. */
const linesIn = (text: string): Line[] => (text.startsWith('[') ? JSON.parse(text) : [{ text }]);

export function outboxIn({ query }: Database): Outbox {
  function oldest(agentId: number): Alert | undefined {
    const rows = query<Row>('SELECT * FROM unsent_alerts WHERE agent_id = ? ORDER BY id LIMIT 1', agentId);
    return rows.map(({ text, ...row }) => ({ ...row, lines: linesIn(text) }))[0];
  }
  return {
    oldest,
    add: ({ agent_id, run_id, lines }) =>
      void query(
        'INSERT INTO unsent_alerts VALUES (NULL, ?, ?, ?, ?)',
        agent_id,
        run_id,
        JSON.stringify(lines),
        Date.now(),
      ),
    agentsWaiting: () => query<Row>('SELECT DISTINCT agent_id FROM unsent_alerts').map(({ agent_id }) => agent_id),
    remove: (id) => void query('DELETE FROM unsent_alerts WHERE id = ?', id),
    removeOlderThan(time, agentId) {
      query('DELETE FROM unsent_alerts WHERE raised_at < ? AND agent_id = ?', time, agentId);
      if (!oldest(agentId))
        query("UPDATE alert_states SET known = json_set(known, '$.told', 'undelivered') WHERE agent_id = ?", agentId);
    },
    known: (agentId) =>
      query<{ known: string }>('SELECT known FROM alert_states WHERE agent_id = ?', agentId).map(({ known }) =>
        JSON.parse(known),
      )[0],
    remember: (agentId, known) =>
      void query('INSERT OR REPLACE INTO alert_states VALUES (?, ?)', agentId, JSON.stringify(known)),
    forget: (agentId) => void query('DELETE FROM alert_states WHERE agent_id = ?', agentId),
  };
}
