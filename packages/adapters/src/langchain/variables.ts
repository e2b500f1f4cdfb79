import { type Shape, stepAt } from './shape.js';

export const MESSAGE_NAME = /^(?:user_?)?(?:input|question|query|message|prompt|text)$/i;
export const HISTORY_NAME = /history|^(?:messages|msgs|conversation)$/i;

export interface Variables {
  names: string[];
  /** Those that a prompt shows as text, and not as a list of messages. */
  asText: string[];
}

const FIRST_PARAMETER = /^(?:async\b\s*)?(?:function\b[^(]*)?\(?\s*(?:\{([^}]*)\}|([\w$]+))/;

/** A field with a default needs no value. The history is given all the same, or each turn would seem the first. */
const NEEDED_FIELD = /^\s*((?:chat_?)?history\b|\w+(?=[^=]*$))/i;

/**
 * A function declares no input type, so its source is read: `({ input }) =>`, or `(x) => x.question`. A trial call
 * would run the user's code twice, and cannot tell `(messages) => model.invoke(messages)` from the same with a string.
 */
export function parameterOf(func: unknown): { name?: string; fields: string[] } {
  const source = String(func);
  const [, pattern, name] = FIRST_PARAMETER.exec(source) ?? [];
  if (pattern) return { fields: pattern.split(',').flatMap((field) => NEEDED_FIELD.exec(field)?.[1] ?? []) };
  const fields = [...source.matchAll(/(?<![\w$.])([\w$]+)\??\.(\w+)/g)]
    .flatMap(([, owner, field = '']) => (owner === name ? field : []))
    .filter((field) => !(field in String.prototype || field in Array.prototype));
  return { name, fields };
}

const partsOf = (runnable: Shape): Shape[] => {
  const inner = runnable.runnable ?? runnable.bound;
  if (inner) return partsOf(inner);
  return runnable.first && Array.isArray(runnable.steps) ? runnable.steps.flatMap(partsOf) : [runnable];
};

const textVariablesOf = ({ inputVariables = [], promptMessages }: Shape): string[] =>
  inputVariables.filter((name) => !promptMessages?.some(({ variableName }) => variableName === name));

function namesFor([step, ...rest]: Shape[]): string[] {
  if (!step) return [];
  if (step.inputVariables) return step.inputVariables;
  if (step.func) return parameterOf(step.func).fields;
  const branches = step.mapper?.steps ?? step.steps ?? {};
  const read = Object.values(branches).flatMap((branch) => namesFor(partsOf(branch)));
  // `assign` hands its input on, with more fields.
  return step.mapper ? [...read, ...namesFor(rest).filter((name) => !(name in branches))] : read;
}

/** The fields that a chain reads from its input. None, if it takes no object. */
export function variablesOf(runnable: Shape): Variables {
  const entry = stepAt('first', runnable);
  if (entry.lg_is_pregel) {
    const fields = Object.keys(entry.builder?._inputDefinition ?? entry.channels ?? {});
    const known = fields.filter((name) => MESSAGE_NAME.test(name)).slice(0, 1);
    return { names: [...known, ...fields.filter((name) => HISTORY_NAME.test(name))], asText: [] };
  }
  const parts = partsOf(runnable);
  return { names: [...new Set(namesFor(parts))], asText: parts.flatMap(textVariablesOf) };
}
