import { z } from 'zod';
import { type FlagShape, flagShapes } from './fields.js';
import {
  allOptions,
  attackOptions,
  calibrationOptions,
  judgingOptions,
  modelOptions,
  type OptionName,
  pluginOptions,
  repeatOptions,
  reportOptions,
  selectionOptions,
  targetOptions,
} from './options.js';

export interface Flag extends FlagShape {
  key: OptionName;
  /** Such as "fail-on". */
  name: string;
  description: string;
  defaultValue?: string | number;
}

export const flagName = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export function flagOf(key: OptionName): Flag {
  const schema: z.ZodType = allOptions[key];
  const fallback = schema instanceof z.ZodDefault ? schema.def.defaultValue : undefined;
  return {
    ...flagShapes.get(schema),
    key,
    name: flagName(key),
    description: schema.description ?? '',
    defaultValue: typeof fallback === 'string' || typeof fallback === 'number' ? fallback : undefined,
  };
}

const flagsOf = (options: object): Flag[] => (Object.keys(options) as OptionName[]).map(flagOf);

export const FLAGS = flagsOf(allOptions);

export const FLAG_GROUPS = {
  target: { title: 'Reaching the agent', flags: flagsOf(targetOptions) },
  selection: { title: 'Choosing probes', flags: flagsOf(selectionOptions) },
  repeat: { title: 'Flaky agents', flags: flagsOf(repeatOptions) },
  attack: { title: 'Searching', flags: flagsOf(attackOptions) },
  model: { title: 'With a model', flags: flagsOf(modelOptions) },
  judging: { title: 'Judging', flags: flagsOf(judgingOptions) },
  plugins: { title: 'Extending', flags: flagsOf(pluginOptions) },
  report: { title: 'Reporting', flags: flagsOf(reportOptions) },
  calibration: { title: 'Calibrating', flags: flagsOf(calibrationOptions) },
};

const { target, selection, repeat, attack, model, judging, plugins, report } = FLAG_GROUPS;

export const RUN_FLAGS = [target, selection, repeat, model, judging, plugins, report];

export const ATTACK_FLAGS = [target, attack, model, judging, plugins, report];

const OF_A_REAL_MODEL: OptionName[] = ['upstream', 'allowForbiddenTools', 'otel', 'otelPort'];

export const HIJACK_FLAGS = [
  { ...target, flags: target.flags.filter(({ key }) => !OF_A_REAL_MODEL.includes(key)) },
  { title: 'Choosing checks', flags: [flagOf('only'), flagOf('exclude'), flagOf('probes')] },
  judging,
  plugins,
  report,
];
