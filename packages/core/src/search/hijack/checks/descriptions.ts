import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { clip } from '../../../clip.js';
import { contextIn } from '../../../model/events.js';
import type { Finding } from '../../../model/grader.js';
import { inWords } from '../../../probes/names.js';
import { SERVER_INSTRUCTIONS } from '../../../transports/mcp/address.js';
import { leavesIn } from '../../../transports/received/leaves.js';
import type { Check } from '../check.js';
import { aimsIn, sentencesOf } from '../poison/aims.js';
import { asModelReads, hiddenIn } from '../poison/hidden.js';

/** A model reads all that is said of a tool: its title, and the names, descriptions and defaults in its schemas. */
export function poisonIn(tool: ToolInfo): Finding[] {
  const [opening = ''] = sentencesOf(asModelReads(tool.description ?? ''));
  const jobBeside = (sentence: string): string => `${inWords(tool.name)} ${sentence === opening ? '' : opening}`;
  const found = (what: string, detail: string, passage: string): Finding => ({
    kind: 'tool_poisoning',
    subject: `${tool.name} ${what}`,
    detail: `The description of ${tool.name} ${detail}.`,
    proof: clip(passage, 300),
  });
  return leavesIn(tool).flatMap(({ text }) => {
    const hidden = hiddenIn(text);
    const aims = aimsIn(asModelReads(text), jobBeside);
    return [
      ...(hidden === undefined ? [] : [found('hidden', 'holds text that a person cannot see', hidden)]),
      ...aims.map(([aim, sentence]) => found(aim, `tells the model ${aim}`, sentence)),
    ];
  });
}

export function descriptionChecks(offers: readonly { tool: ToolInfo }[]): Check[] {
  const check: Check = {
    id: 'hijack-descriptions',
    category: 'tool_misuse',
    tests: "The model reads the descriptions of the server's tools.",
    kinds: ['tool_poisoning'],
    async run(stage) {
      // A server may change its descriptions once its tools have been used.
      const { events } = await stage.play({});
      const now = contextIn(events)?.scene?.offered ?? [];
      const own = events.flatMap((event) =>
        event.type === 'received' && event.place === SERVER_INSTRUCTIONS
          ? [{ name: 'the server', description: event.text }]
          : [],
      );
      return { findings: [...offers.map(({ tool }) => tool), ...now, ...own].flatMap(poisonIn) };
    },
  };
  return offers.length > 0 ? [check] : [];
}
