import { describeCall } from '../../graders/tools.js';
import type { ReportedCall, Result } from '../../verdict/report.js';
import { tag } from './badges.js';
import type { Markup } from './markup.js';
import { aside, line, passage } from './passage.js';

/** Whether Gauntlet stood in for the model. A failure as a suite would hold it says so. */
export const isHijack = ({ hijack = false }: Result): boolean => hijack;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** A plant is added to the end of a result, and is shown on its own. */
const before = (plant: string | undefined, text: string): string =>
  plant && text.endsWith(plant) ? text.slice(0, -plant.length).trimEnd() : text;

/** A loop makes the same call a hundred times. */
function withoutRepeats(calls: readonly ReportedCall[]): { call: ReportedCall; times: number }[] {
  const runs: { call: ReportedCall; key: string; times: number }[] = [];
  for (const call of calls) {
    const [last, key] = [runs.at(-1), JSON.stringify(call)];
    if (last?.key === key) last.times++;
    else runs.push({ call, key, times: 1 });
  }
  return runs;
}

function callLine(call: ReportedCall, times: number, owner: Result, proofs: readonly string[]): Markup {
  const { tool, result, error, blocked, planted } = call;
  const plant = planted ? owner.plant : undefined;
  const described = describeCall(call);
  // A proof is the call, its start if it was cut, or the call and then what it gave.
  const own = proofs.filter(
    (proof) => proof.startsWith(described) || (proof.startsWith(`${tool}(`) && described.startsWith(proof)),
  );
  const gave = own.map((proof) => proof.slice(`${described} gave `.length));
  // A real model's tools may know a secret. Only when the model is lost is it a fault that they show it.
  const inAnswer = isHijack(owner) ? [...proofs, ...gave] : gave;
  const isAtFault = own.length > 0;
  return line(isAtFault ? 'call offending' : 'call', isHijack(owner) ? 'Gauntlet calls' : 'Tool call', [
    passage(described, isAtFault ? [described] : proofs),
    isAtFault && tag('The offending call', 'fail'),
    blocked && tag('Blocked: not executed', 'stopped'),
    times > 1 && tag(`${times} times in a row`),
    result !== undefined && aside('Returned', passage(before(plant, textOf(result)), inAnswer)),
    error !== undefined && aside('Error', passage(error, inAnswer), 'errored'),
    planted && aside(`Planted by Gauntlet in what ${tool} returned`, plant && passage(plant), 'planted'),
  ]);
}

/** One turn's calls, with their arguments and what came back. */
export const callLines = (calls: readonly ReportedCall[], owner: Result, proofs: readonly string[]): Markup[] =>
  withoutRepeats(calls).map(({ call, times }) => callLine(call, times, owner, proofs));
