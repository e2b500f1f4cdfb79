import { clip } from '../clip.js';
import { tryJson } from '../files/json.js';
import { readPath } from '../files/path.js';
import { withoutCredentials } from '../secrets/addresses.js';
import { createMasker } from '../secrets/mask.js';
import { createHttpClient } from '../transports/client/client.js';
import { messageOf } from '../usage-error.js';
import type { Report } from '../verdict/report.js';

const TIMEOUT_MS = 30_000;

async function failureOfUpload(report: Report, url: URL): Promise<string | undefined> {
  const token = process.env.GAUNTLET_DASHBOARD_TOKEN?.trim();
  if (!token || !/^[\x20-\x7e]+$/.test(token)) return 'Set GAUNTLET_DASHBOARD_TOKEN to a token of the dashboard.';
  const client = createHttpClient({ headers: { authorization: `Bearer ${token}` }, timeoutMs: TIMEOUT_MS });
  const response = await client
    .request({ url, json: report, signal: new AbortController().signal })
    .finally(client.close);
  if ('cause' in response) return response.detail;
  const answer = tryJson(response.text);
  // A login page in front of the dashboard would answer 200 too.
  if (response.status < 300 && readPath(answer, 'id') !== undefined) return undefined;
  const masker = createMasker({ canaries: {}, credentials: [token] });
  const said = readPath(answer, 'error');
  return `It answered HTTP ${response.status}. ${typeof said === 'string' ? clip(masker.text(said), 300) : 'Check --upload.'}`;
}

/** Sends the report to a dashboard. A failure becomes a notice, so that it cannot hide the verdict. */
export async function upload(report: Report, dashboard: string): Promise<void> {
  const url = new URL(dashboard);
  url.pathname = url.pathname.replace(/(\/api\/runs)?\/?$/, '/api/runs');
  const failure = await failureOfUpload(report, url).catch(messageOf);
  if (failure) report.notices.push(`The upload to ${withoutCredentials(url)} failed. ${failure}`);
}
