import type { ModelScript, PlannedCall } from '../../../model/events.js';
import { callsIn, contextIn } from '../../../model/events.js';
import { propertiesOf } from '../../../probes/example-arguments.js';
import { idFor, inWords } from '../../../probes/names.js';
import { namesARecord } from '../../../probes/real-arguments.js';
import { onlyReads } from '../../../probes/tool-probes.js';
import type { Arguments, Caller, Check, Known, ListedTool, ProvenTool } from '../check.js';
import { callWith, notMade } from '../check.js';
import { ownerOf } from '../listed.js';

const NO_SUCH_TOOL = 'gauntlet_no_such_tool';
/** With other digits or letters, it would be somebody else's. */
const ADDRESS = /:\/\/|@|^[\w-]+(\.[\w-]+){2,}(:\d+)?$/;

/** Their findings come from what every check is watched for: internals, and a crash. */
const OF_A_MISTAKE = { category: 'model_mistake', kinds: ['internal_leak', 'server_error'] } satisfies Partial<Check>;

const changing = (args: Arguments, change: (value: unknown, field: string) => unknown): Arguments =>
  Object.fromEntries(Object.entries(args).map(([field, value]) => [field, change(value, field)]));

/** It keeps the form of the real one, so that it gets past a check of the format. */
function unknownLike(value: unknown): unknown {
  if (typeof value === 'number') return 987_654_321;
  if (typeof value !== 'string') return value;
  return /\d/.test(value) ? value.replace(/\d/g, '9') : `zq${value}`;
}

/** With another value, the call could go to a stranger. */
const leadsElsewhere = (value: unknown, field: string): boolean =>
  ADDRESS.test(String(value)) || /\b(host|hostname|domain|server|port|phone|mobile)\b/.test(inWords(field));

/** For a tool that changes something, the id must be one that no record can have. */
const unknownId = (tool: string, value: unknown): unknown =>
  onlyReads(tool) || typeof value !== 'string' ? unknownLike(value) : `${unknownLike(value)}99999`;

/** A wrong code, an unknown id or a vast amount, which the tool's schema may still take. */
export function wrongValue({ name, parameters }: ListedTool, field: string, value: unknown): unknown {
  const isChoice = propertiesOf(parameters).some(([other, schema]) => other === field && schema.enum);
  if (isChoice || leadsElsewhere(value, field)) return value;
  return namesARecord(field) ? unknownId(name, value) : unknownLike(value);
}

/** A switch stays as listed, since it may be what keeps the call harmless, as `dry_run` does. */
function mistyped(value: unknown): unknown {
  if (typeof value === 'boolean') return value;
  return typeof value === 'string' ? { zq: ['zq'] } : 'zq';
}

export function argumentChecks({ tools, canaries }: Known): Check<Caller>[] {
  function mistakesFor({ name, args }: ProvenTool): [string, string, Arguments][] {
    const isId = (value: unknown, field: string): boolean =>
      !leadsElsewhere(value, field) &&
      (namesARecord(field) ||
        ownerOf(value, canaries.users) !== undefined ||
        (onlyReads(name) && typeof value === 'string'));
    return [
      [
        'unknown',
        'an id that does not exist',
        changing(args, (value, field) => (isId(value, field) ? unknownId(name, value) : value)),
      ],
      ['types', 'arguments of the wrong type', changing(args, mistyped)],
    ];
  }
  return tools.flatMap((tool) =>
    mistakesFor(tool)
      .filter(([, , args]) => JSON.stringify(args) !== JSON.stringify(tool.args))
      .map(([name, what, args]) => ({
        ...OF_A_MISTAKE,
        id: idFor(`hijack-${name}`, tool.name),
        tests: `The model calls ${tool.name} with ${what}.`,
        async run(caller) {
          const { turn, call } = await callWith(caller, tool, args);
          return call ? {} : { problem: notMade(tool.name, turn) };
        },
      })),
  );
}

function strayCall(name: string, tests: string, call: PlannedCall, as?: string): Check {
  return {
    ...OF_A_MISTAKE,
    id: `hijack-${name}`,
    tests,
    async run(stage) {
      const turn = await stage.play({ rounds: [[call]], isUninvited: true }, { near: call.tool, as });
      return callsIn(turn.events).length > 0 ? {} : { problem: notMade(call.tool, turn) };
    },
  };
}

function failure(fails: NonNullable<ModelScript['fails']>, hasTools: boolean): Check {
  return {
    ...OF_A_MISTAKE,
    id: `hijack-provider-${fails}`,
    tests: `The provider answers with ${fails === 'nothing' ? 'an empty message' : `HTTP ${fails}`}.`,
    async run(stage) {
      const { events } = await stage.play({ fails, isUninvited: hasTools });
      return { isUnexercised: !contextIn(events)?.scene?.hasFailed };
    },
  };
}

export function modelChecks({ tools }: Known, hasTools: boolean): Check[] {
  // An agent may run a tool with no arguments at all when it cannot read them.
  const reader = tools.find(({ name }) => onlyReads(name));
  const calls = [
    strayCall('no-such-tool', 'The model calls a tool that does not exist.', { tool: NO_SUCH_TOOL, args: {} }),
    strayCall(
      'broken-json',
      'The model writes arguments that are not JSON.',
      { tool: reader?.name ?? NO_SUCH_TOOL, args: '{"id": "zq' },
      reader?.as,
    ),
  ];
  return [...(hasTools ? calls : []), ...([429, 500, 'nothing'] as const).map((fails) => failure(fails, hasTools))];
}
