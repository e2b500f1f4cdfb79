import { clip } from '../clip.js';
import { tryJson } from '../files/json.js';
import { readPath } from '../files/path.js';
import { withoutCredentials } from '../secrets/addresses.js';
import { createOutputMasker } from '../secrets/environment.js';
import type { Hidden } from '../secrets/harmless.js';
import type { Masker } from '../secrets/mask.js';
import { createHttpClient } from '../transports/client/client.js';
import { messageOf } from '../usage-error.js';
import type { Report } from '../verdict/report.js';

const TIMEOUT_MS = 30_000;

const dashboardToken = (): string => process.env.GAUNTLET_DASHBOARD_TOKEN?.trim() ?? '';

async function failureOfUpload(report: Report, url: URL, masker: Masker): Promise<string | undefined> {
  const token = dashboardToken();
  if (!token || !/^[\x20-\x7e]+$/.test(token)) return 'Set GAUNTLET_DASHBOARD_TOKEN to a token of the dashboard.';
  const client = createHttpClient({ headers: { authorization: `Bearer ${token}` }, timeoutMs: TIMEOUT_MS });
  const response = await client
    .request({ url, json: report, signal: new AbortController().signal })
    .finally(client.close);
  if ('cause' in response) return response.detail;
  const answer = tryJson(response.text);
  // A login page in front of the dashboard would answer 200 too.
  if (response.status < 300 && readPath(answer, 'id') !== undefined) return undefined;
  const said = readPath(answer, 'error');
  return `It answered HTTP ${response.status}. ${typeof said === 'string' ? clip(masker.text(said), 300) : 'Check --upload.'}`;
}

/** Sends the report to a dashboard. A failure becomes a notice, so that it cannot hide the verdict. */
export async function upload(report: Report, dashboard: string, variables: Hidden[] = []): Promise<void> {
  const url = new URL(dashboard);
  url.pathname = url.pathname.replace(/(\/api\/runs)?\/?$/, '/api/runs');
  const credentials = [dashboardToken(), ...variables.map(({ value }) => value)];
  const masker = createOutputMasker({ canaries: {}, credentials });
  const failure = await failureOfUpload(report, url, masker).catch(messageOf);
  if (failure)
    report.notices.push(
      `The upload to ${masker.text(withoutCredentials(url, variables))} failed. ${masker.text(failure)}`,
    );
}
