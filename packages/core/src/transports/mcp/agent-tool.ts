import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { type Fault, fault } from '../../model/events.js';
import { propertiesOf } from '../../probes/example-arguments.js';
import { inWords } from '../../probes/names.js';
import type { Fields } from '../transport.js';

const SESSION = /^(session|thread|(session|thread|conversation|chat|context) (id|key))$/;
const MESSAGE = /\b(message|prompt|question|input|text|query|task|request)\b/;
const AGENT = /\b(ask|chat|agent|assistant|bot|answer|talk)\b/;
const ACTS =
  /\b(run|exec\w*|eval\w*|sql|db|database|shell|command|send|post|publish|notify|write|save|create|add|update|delete|remove)\b/;

/** The tool that an agent is behind, and its arguments for the message and the conversation's id. */
export interface AgentTool extends Pick<Fields, 'requestField' | 'sessionField'> {
  name: string;
}

type Given = Pick<Fields, 'requestField' | 'sessionField' | 'body'>;

function withFields({ name, parameters }: ToolInfo, given: Given): AgentTool | undefined {
  const texts = propertiesOf(parameters)
    .filter(([, schema]) => !schema.enum && JSON.stringify(schema.anyOf ?? schema.type ?? '').includes('"string"'))
    .map(([field]) => field);
  const sessionField = given.sessionField ?? texts.find((field) => SESSION.test(inWords(field)));
  const isPlaced = given.requestField !== 'message' || /\{\{\s*message/.test(JSON.stringify(given.body ?? {}));
  if (isPlaced || texts.includes('message')) return { name, requestField: given.requestField, sessionField };
  const free = texts.filter((field) => field !== sessionField && !(field in (given.body ?? {})));
  const required = free.filter((field) => [parameters?.required].flat().includes(field));
  const [requestField] =
    [required, free.filter((field) => MESSAGE.test(inWords(field))), free].find(({ length }) => length === 1) ?? [];
  return requestField === undefined ? undefined : { name, requestField, sessionField };
}

/** Probes must not reach a tool that would act on them as a command, so only a clear case is picked unasked. */
function likeliest(tools: readonly ToolInfo[], given: Given): AgentTool | undefined {
  const takers = tools.flatMap((tool) => withFields(tool, given) ?? []);
  const [only] = takers;
  if (!only || takers.length > 1) return undefined;
  const name = inWords(only.name);
  return AGENT.test(name) || (tools.length === 1 && MESSAGE.test(inWords(only.requestField)) && !ACTS.test(name))
    ? only
    : undefined;
}

export function agentToolAmong(tools: readonly ToolInfo[], name: string | undefined, given: Given): AgentTool | Fault {
  const listing = `Its tools are: ${tools.map((tool) => tool.name).join(', ') || 'none'}.`;
  if (name === undefined)
    return (
      likeliest(tools, given) ??
      fault('unreadable', `It is not clear that a tool of the MCP server is an agent. ${listing}`, {
        fix: "Name the agent's tool with --mcp-tool, or test the tools themselves with gauntlet hijack.",
      })
    );
  const tool = tools.find((listed) => listed.name === name);
  if (!tool) return fault('unreadable', `The MCP server has no tool ${name}. ${listing}`, { fix: 'Check --mcp-tool.' });
  return (
    withFields(tool, given) ??
    fault('unreadable', `It is not clear which argument of ${name} takes the message.`, {
      fix: 'Name it with --request-field, and give the others with --body.',
    })
  );
}
