import { isObject } from '../files/fields.js';
import { tryJson } from '../files/json.js';
import { readText } from '../files/read.js';
import { parseSource } from '../files/source.js';
import { MAX_REPORT_BYTES } from '../limits.js';
import { UsageError } from '../usage-error.js';
import { REPORT_VERSION, type Report, reportSchema } from './report.js';

export async function readReport(path: string): Promise<Report> {
  const value = tryJson(await readText(path, MAX_REPORT_BYTES));
  if (!isObject(value) || value.schema_version !== REPORT_VERSION)
    throw new UsageError(`${path} is not a whole ${REPORT_VERSION} report. Make one with --json.`);
  return parseSource(reportSchema, { value, locate: () => path });
}
