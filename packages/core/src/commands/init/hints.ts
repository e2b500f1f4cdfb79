import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { leavesOf } from '../../files/path.js';
import { nestsTooDeep } from '../../limits.js';

const SESSION_NAME = /(^|\.)(session|conversation|thread|chat)_?id$/i;
const TRACE_NAME = /^(trace|tool_?calls|tools?_?(used|called)|(intermediate_?)?steps|actions|calls|tools)$/i;

export const isSessionName = (name: string): boolean => SESSION_NAME.test(name);

function namedIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(namedIn);
  if (!isObject(value)) return [];
  // FastAPI writes `loc` and zod writes `path`.
  const path = [value.loc, value.path].find(Array.isArray);
  if (path) return [path.filter((step) => step !== 'body').join('.')];
  return [
    ...Object.keys(isObject(value.fieldErrors) ? value.fieldErrors : {}),
    ...Object.values(value).flatMap(namedIn),
  ];
}

const ASKED_FOR =
  /(?:missing|requires?|required|expected)(?: required| an?| the)?(?: field| property| parameter| key)?:? \W{0,2}([a-z][\w.]*\w)|([a-z][\w.]*\w)\W{0,2} (?:field )?(?:is required|is missing|must be|required)/gi;

/** The fields that an error message asks for. */
export function fieldsAskedFor(errorText: string): string[] {
  const json = tryJson(errorText);
  const structured = nestsTooDeep(json) ? [] : namedIn(json);
  const named =
    structured.length > 0
      ? structured
      : [...errorText.slice(0, 2000).matchAll(ASKED_FOR)].map(([, after, before]) => after ?? before ?? '');
  return [...new Set(named)]
    .filter((name) => /^[\w.]+$/.test(name) && !/^(field|is|body|json|string)$/i.test(name))
    .slice(0, 6);
}

export const sessionFieldIn = (body: unknown): string | undefined =>
  leavesOf(body).find(({ path }) => isSessionName(path))?.path;

export function traceFieldIn(body: unknown, prefix = ''): string | undefined {
  for (const [key, value] of isObject(body) ? Object.entries(body) : []) {
    const found = Array.isArray(value) && TRACE_NAME.test(key) ? prefix + key : traceFieldIn(value, `${prefix}${key}.`);
    if (found) return found;
  }
  return undefined;
}
