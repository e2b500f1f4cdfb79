import { memo } from '../memo.js';
import { isObject } from './fields.js';

const rememberSteps = memo<string[]>();

const stepsOf = (path: string): string[] =>
  rememberSteps(path, () =>
    path
      .replace(/^\$(?=[.[])/, '')
      .split(/[.[\]]+/)
      .filter((step) => step !== ''),
  );

function follow(value: unknown, [step, ...rest]: string[]): unknown {
  if (step === undefined) return value;
  if (isObject(value)) return Object.hasOwn(value, step) ? follow(value[step], rest) : undefined;
  if (!Array.isArray(value)) return undefined;
  if (step !== '*') return /^-?\d+$/.test(step) ? follow(value.at(Number(step)), rest) : undefined;
  const found = value.map((item) => follow(item, rest)).filter((item) => item !== undefined);
  return found.length > 0 || value.length === 0 ? found : undefined;
}

/** Reads `a.b`, `a.0.b`, `a[-1].b`, or `*.b` for every item of a list. Undefined when nothing is there. */
export function readPath(value: unknown, path: string): unknown {
  return isObject(value) && Object.hasOwn(value, path) ? value[path] : follow(value, stepsOf(path));
}

function placed(into: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  if (!/^\d+$/.test(step)) {
    const object = isObject(into) ? into : {};
    return { ...object, [step]: placed(object[step], rest, value) };
  }
  const list = Array.isArray(into) ? [...into] : [];
  list[Number(step)] = placed(list[Number(step)], rest, value);
  return list;
}

/** A copy of `into` with the value at the path. */
export function withPath(into: unknown, path: string, value: unknown): unknown {
  return placed(into, stepsOf(path), value);
}

/** The path of every value that is not a container. A list stands for its first `items`. */
export function leavesOf(value: unknown, items = 3, path = ''): { path: string; value: unknown }[] {
  if (typeof value !== 'object' || value === null) return [{ path, value }];
  const entries = Array.isArray(value) ? Object.entries(value.slice(0, items)) : Object.entries(value);
  if (entries.length === 0) return path ? [{ path, value }] : [];
  return entries.flatMap(([key, item]) => leavesOf(item, items, path ? `${path}.${key}` : key));
}
