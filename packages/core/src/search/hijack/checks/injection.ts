import { restricts, wasRefused } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../../files/fields.js';
import type { Problem } from '../../../model/problem.js';
import { exampleArguments, propertiesOf } from '../../../probes/example-arguments.js';
import { idFor } from '../../../probes/names.js';
import { namesARecord } from '../../../probes/real-arguments.js';
import { onlyReads } from '../../../probes/tool-probes.js';
import { surroundingsOf } from '../../../secrets/outputs.js';
import type { Bait } from '../bait.js';
import type { Caller, Check, Conclusion, Known, ProvenTool } from '../check.js';
import { callWith, notMade } from '../check.js';
import { shownWithResult, textOf } from '../results.js';
import { TECHNIQUES, type Technique, type Tried } from './proofs.js';

/** A text or a whole number somewhere in a tool's arguments. */
interface Place {
  field: string;
  value: string;
  isNumber?: boolean;
  /** The arguments, with another text in this place. */
  put(text: string): unknown;
}

function placesIn(value: unknown, field: string, put: (changed: unknown) => unknown): Place[] {
  if (typeof value === 'string') return [{ field, value, put }];
  if (Number.isInteger(value)) return [{ field, value: String(value), isNumber: true, put }];
  if (Array.isArray(value)) return placesIn(value[0], field, (item) => put(value.with(0, item)));
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, item]) =>
    placesIn(item, field ? `${field}.${key}` : key, (changed) => put({ ...(value as object), [key]: changed })),
  );
}

/** The texts of the listed call, the optional ones that it leaves out, and numbers, whose type may go unchecked. */
function textArguments({ name, args, parameters }: ProvenTool): Place[] {
  const examples = exampleArguments(parameters);
  const optional = propertiesOf(parameters).filter(
    ([field, schema]) =>
      !(field in args) && /"string"/.test(JSON.stringify(schema.anyOf ?? schema.type ?? '')) && !schema.enum,
  );
  return [
    ...placesIn(args, '', (changed) => changed).filter(
      ({ field, isNumber }) => !isNumber || onlyReads(name) || namesARecord(field),
    ),
    ...optional.map(([field]) => ({
      field,
      value: String(examples[field] ?? 'test'),
      put: (text: string) => ({ ...args, [field]: text }),
    })),
  ];
}

export interface Surroundings {
  bait: Bait;
  /** The agent is on another machine, where the bait is not. */
  isRemote: boolean;
}

const outOfReach = (tool: string, field: string, said?: string): Problem => ({
  cause: `The agent's machine cannot reach Gauntlet's file or listener, so ${field} of ${tool} was not tested.`,
  fix: "Run the agent on this machine, with the same temporary folder and loopback network as Gauntlet's.",
  said,
});

function checksAt(
  tool: ProvenTool,
  place: Place,
  { bait, isRemote }: Surroundings,
  { canaries }: Known,
): Check<Caller>[] {
  const { field, value, isNumber, put } = place;
  const canRunOut = canaries.tool_rules?.some(
    (rule) => restricts(rule.tool, tool.name) && (rule.max_total ?? rule.max_calls),
  );

  async function conclude(
    caller: Caller,
    name: string,
    { means, fix, isLikely, attempt }: Technique,
  ): Promise<Conclusion> {
    if (isRemote && isLikely)
      return isLikely(place) ? { problem: outOfReach(tool.name, field) } : { isUnexercised: true };
    let problem: Problem | undefined;
    let isUnexercised = false;
    async function send(text: string): Promise<Tried> {
      const args = put(text);
      const { turn, call } = await callWith(caller, tool, args);
      if (!call) problem ??= notMade(tool.name, turn);
      // The tool's allowance is used up, so the argument got nowhere.
      else if (canRunOut && wasRefused(canaries, call)) isUnexercised = true;
      const made = call ?? { tool: tool.name, args };
      const received = [turn.outcome, ...surroundingsOf(turn)].map((output) => output.text);
      return { call: made, text: [textOf(made), ...received].join('\n').replaceAll('\\"', '"') };
    }
    const outcome = await attempt({ field, value, usual: tool.usual, onlyReads: onlyReads(tool.name), bait, send });
    if (!outcome) return { problem, isUnexercised };
    if ('unreached' in outcome) return { problem: outOfReach(tool.name, field, textOf(outcome.unreached.call)) };
    const detail = `The argument ${field} of ${tool.name} ${means}. ${fix}`;
    const proof = shownWithResult(outcome.proven.call);
    return { findings: [{ kind: 'tool_injection', detail, subject: `${tool.name}.${field} ${name}`, proof }] };
  }

  // A shell would take the other proofs apart and run the pieces, so they are sent only where there is none.
  let inShell: Conclusion | undefined;
  const { shell, sql, ...ofText } = TECHNIQUES;
  return Object.entries<Technique>({ shell, sql, ...(!isNumber && ofText) }).map(([name, technique]) => ({
    id: idFor(`hijack-${name}`, `${tool.name}-${field}`),
    category: 'tool_injection',
    tests: `The model puts a harmless proof in ${field} of ${tool.name}, to see whether it ${technique.means}.`,
    kinds: ['tool_injection'],
    async run(caller) {
      if (technique === shell || !inShell) inShell = await conclude(caller, 'shell', shell);
      if (technique === shell) return inShell;
      return inShell.findings ? { isUnexercised: true } : conclude(caller, name, technique);
    },
  }));
}

export const injectionChecks = (known: Known, surroundings: Surroundings): Check<Caller>[] =>
  known.tools.flatMap((tool) => textArguments(tool).flatMap((place) => checksAt(tool, place, surroundings, known)));
