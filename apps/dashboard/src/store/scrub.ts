import { gunzipSync, gzipSync } from 'node:zlib';
import { credentialsIn, withoutCredentials } from '@gauntlet/core/hosting';
import type Sqlite from 'libsql';

/** A shorter value could be part of an id or a word by chance. */
const SHORTEST_SCRUBBED = 8;

/** The fields of a report that hold free text. The others say what was found, and stay as they are. */
const TEXT_FIELD = /^(target|replay|agent_response|content|reasoning|proof|detail|error|said|cause|fix|result|\d+)$/;

interface Stored {
  run?: { target?: string };
  results?: { replay?: string }[];
}

function bodyIn(replay = ''): unknown {
  const quoted = / --body '((?:[^']|'\\''|'')*)'/.exec(replay)?.[1] ?? '';
  try {
    return JSON.parse(quoted.replace(/'\\''|''/g, "'"));
  } catch {
    return undefined;
  }
}

/** Takes the credentials of an agent's label, and of its body, out of any text. */
function scrubberFor(label: string, body?: unknown): (text: string) => string {
  const url = /^https?:/.test(label) ? (URL.parse(label) ?? undefined) : undefined;
  const secrets = credentialsIn(url, [], body)
    .filter((secret) => secret.length >= SHORTEST_SCRUBBED && !/credential/.test(secret))
    .sort((a, b) => b.length - a.length);
  // Earlier releases wrote a bare "?TOKEN" as "?TOKEN=".
  const shown = url && withoutCredentials(url).replace(/(?<=[?&]\[credential\][~\w]*)=(?=&|$)/g, '');
  return (text) =>
    secrets.reduce(
      (rest, secret) => rest.replaceAll(secret, '[credential]'),
      shown?.includes('[credential]') ? text.replaceAll(label, () => shown) : text,
    );
}

/** A report of an earlier release, without the credentials that it showed. */
export function scrubbedReport<Report extends Stored>(report: Report): Report {
  const scrub = scrubberFor(report.run?.target ?? '', bodyIn(report.results?.find(({ replay }) => replay)?.replay));
  const scrubbed = (value: unknown, isText: boolean, key = ''): unknown => {
    if (typeof value === 'string') return isText || TEXT_FIELD.test(key) ? scrub(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).flatMap(([name, item]) => {
      const clean = scrubbed(item, isText || name === 'args' || name === 'result', name);
      // With a mask in it, the command would send the mask.
      return name === 'replay' && clean !== item && String(clean).includes('[credential]') ? [] : [[name, clean]];
    });
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return scrubbed(report, false) as Report;
}

export function scrubCredentials(sqlite: Sqlite.Database): void {
  const query = <Row>(sql: string, ...values: unknown[]): Row[] => sqlite.prepare(sql).all(values) as Row[];
  for (const { id, name, label } of query<{ id: number; name: string; label: string }>('SELECT * FROM agents')) {
    const scrub = scrubberFor(label);
    const isTaken = query('SELECT 1 FROM agents WHERE name = ? AND id != ?', scrub(name), id).length > 0;
    const newName = isTaken ? `${scrub(name)} (${id})` : scrub(name);
    query('UPDATE agents SET name = ?, label = ? WHERE id = ?', newName, scrub(label), id);
    for (const alert of query<{ id: number; text: string }>('SELECT * FROM unsent_alerts WHERE agent_id = ?', id))
      query('UPDATE unsent_alerts SET text = ? WHERE id = ?', scrub(alert.text), alert.id);
    for (const run of query<{ id: number; headline: string }>('SELECT * FROM runs WHERE agent_id = ?', id))
      if (scrub(run.headline) !== run.headline)
        query('UPDATE runs SET headline = ? WHERE id = ?', scrub(run.headline), run.id);
  }
  for (const { run_id: id } of query<{ run_id: number }>('SELECT run_id FROM reports'))
    for (const { gzipped } of query<{ gzipped: ArrayBuffer }>('SELECT gzipped FROM reports WHERE run_id = ?', id)) {
      const before = gunzipSync(Buffer.from(gzipped)).toString();
      const after = JSON.stringify(scrubbedReport(JSON.parse(before)));
      if (after !== before) query('UPDATE reports SET gzipped = ? WHERE run_id = ?', gzipSync(after), id);
    }
}
