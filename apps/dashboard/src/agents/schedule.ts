import { Cron } from 'croner';
import type { AgentSettings } from './definition.js';
import { isAbbreviation, resolvedZone } from './zones.js';

/** Throws for a bad expression or time zone. */
export function nextRuns({ cron, timezone = 'UTC' }: AgentSettings, count: number, after: number): Date[] {
  return cron ? new Cron(cron, { timezone }).nextRuns(count, new Date(after)) : [];
}

export const nextRunAt = (settings: AgentSettings, after: number): number | null =>
  nextRuns(settings, 1, after)[0]?.getTime() ?? null;

const CRON_FIELDS = 5;

const fieldsOf = (cron: string): string[] => cron.trim().split(/\s+/);

export function problemWithCron(cron: string, now: number): string | undefined {
  const form = 'five fields: minute, hour, day, month and weekday. "0 6 * * *" is every day at 06:00.';
  const { length } = fieldsOf(cron);
  if (length > CRON_FIELDS) return `A schedule cannot count in seconds or years. Give ${form}`;
  const unreadable = `The schedule needs a cron expression with ${form}`;
  if (length < CRON_FIELDS && !cron.startsWith('@')) return unreadable;
  try {
    return nextRunAt({ cron }, now) === null ? 'This schedule would never run. Check its day and month.' : undefined;
  } catch {
    return unreadable;
  }
}

function withoutSeconds(cron: string): string {
  const [, ...rest] = fieldsOf(cron);
  if (rest.length < CRON_FIELDS) return cron;
  // A seventh field is the year, which has its place only after seconds.
  return (rest.length > CRON_FIELDS ? ['0', ...rest] : rest).join(' ');
}

/**
 * An earlier release stored seconds and abbreviations. Such a schedule goes on, since a test that stops is worse: at
 * most once a minute, and under the name of the zone that it has really been running in.
 */
export function scheduleInForce(stored: AgentSettings): { settings: AgentSettings; scheduleNotice?: string } {
  const { cron, timezone } = stored;
  const settings = { ...stored };
  const notices: string[] = [];
  if (cron && withoutSeconds(cron) !== cron) {
    settings.cron = withoutSeconds(cron);
    notices.push(`The schedule was saved with seconds, which are left out: it runs as "${settings.cron}".`);
  }
  if (timezone && isAbbreviation(timezone)) {
    settings.timezone = resolvedZone(timezone) ?? 'UTC';
    notices.push(`The time zone was saved as "${timezone}", which is read as ${settings.timezone}.`);
  }
  if (notices.length === 0) return { settings };
  return { settings, scheduleNotice: `${notices.join(' ')} Edit the agent to confirm or change that.` };
}
