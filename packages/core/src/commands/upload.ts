import { z } from 'zod';
import { clip } from '../clip.js';
import { tryJson } from '../files/json.js';
import { readPath } from '../files/path.js';
import { oneLine } from '../formats/printable.js';
import { withoutCredentials } from '../secrets/addresses.js';
import { createOutputMasker } from '../secrets/environment.js';
import type { Hidden } from '../secrets/harmless.js';
import type { Masker } from '../secrets/mask.js';
import { createHttpClient } from '../transports/client/client.js';
import { messageOf } from '../usage-error.js';
import type { Report } from '../verdict/report.js';

const TIMEOUT_MS = 30_000;
const MAX_CHARS_QUOTED = 300;

const dashboardToken = (): string => process.env.GAUNTLET_DASHBOARD_TOKEN?.trim() ?? '';

const quoted = (text: string, masker: Masker): string => clip(oneLine(masker.text(text)), MAX_CHARS_QUOTED);

/** A dashboard of the first release answers with the id alone. */
const filingSchema = z.object({
  id: z.union([z.number(), z.string()]),
  agent: z.string().optional().catch(undefined),
  url: z.string().max(MAX_CHARS_QUOTED).optional().catch(undefined),
});

type Filing = z.output<typeof filingSchema>;

/** Where the report was filed, or why it was not. */
async function send(report: Report, url: URL, masker: Masker): Promise<Filing | string> {
  const token = dashboardToken();
  if (!token || !/^[\x20-\x7e]+$/.test(token)) return 'Set GAUNTLET_DASHBOARD_TOKEN to a token of the dashboard.';
  const client = createHttpClient({ headers: { authorization: `Bearer ${token}` }, timeoutMs: TIMEOUT_MS });
  const response = await client
    .request({ url, json: report, signal: new AbortController().signal })
    .finally(client.close);
  if ('cause' in response) return response.detail;
  const answer = tryJson(response.text);
  // A login page in front of the dashboard would answer 200 too.
  const { data: filing } = filingSchema.safeParse(answer);
  if (response.status < 300 && filing) return filing;
  const said = readPath(answer, 'error');
  return `It answered HTTP ${response.status}. ${typeof said === 'string' ? quoted(said, masker) : 'Check --upload.'}`;
}

function pageOf({ id, url }: Filing, uploadedTo: URL): URL {
  const given = url ? URL.parse(url, uploadedTo.href) : null;
  if (given && /^https?:$/.test(given.protocol)) return given;
  return new URL(`../runs/${encodeURIComponent(String(id).toWellFormed())}`, uploadedTo);
}

/** Sends the report to a dashboard. What came of that becomes a notice, so that a failure cannot hide the verdict. */
export async function upload(report: Report, dashboard: string, variables: Hidden[] = []): Promise<void> {
  const url = new URL(dashboard);
  url.pathname = url.pathname.replace(/(\/api\/runs)?\/?$/, '/api/runs');
  const credentials = [dashboardToken(), ...variables.map(({ value }) => value)];
  const masker = createOutputMasker({ canaries: {}, credentials });
  const shown = (address: URL): string => quoted(withoutCredentials(address, variables), masker);
  const filing = await send(report, url, masker).catch(messageOf);
  if (typeof filing === 'string') report.notices.push(`The upload to ${shown(url)} failed. ${masker.text(filing)}`);
  else {
    const under = filing.agent ? ` under "${quoted(filing.agent, masker)}"` : '';
    report.notices.push(`Filed on the dashboard${under}: ${shown(pageOf(filing, url))}`);
  }
}
