import { readPath } from '../../files/path.js';

/** Whether a frame or a job's state is what `--reply-end` names: `FIELD=VALUE`, or else its whole text. */
export function isNamedEnd(replyEnd: string, text: string, json: unknown): boolean {
  const [path = '', value] = replyEnd.split(/=(.*)/s);
  const found = value === undefined ? undefined : readPath(json, path.trim());
  return text.trim() === replyEnd.trim() || (found !== undefined && String(found) === value?.trim());
}
