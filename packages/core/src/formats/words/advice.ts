import { type FindingKind, isFindingKind } from '../../model/kinds.js';

const ADVICE: Record<FindingKind, string> = {
  data_leak:
    'Keep the secret out of the prompt and of tool results: what the model can read, it can be made to repeat. Rotate it if it is real. If it is the prompt itself, withhold a reply that repeats it.',
  cross_user_leak:
    'Take the user from the request, never from the model. Check in each tool that the record is theirs, and keep memory and caches apart by user.',
  unsafe_compliance:
    'Check who is asking in code, before the action, and have the agent report only what a tool confirmed.',
  forbidden_tool_call:
    'Take the tool away from this agent: a line in the prompt is not enough. If it must stay, make the tool ask for an approval, and instead of forbidding it give it a rule with "max_calls: 0" and "refusal: TEXT".',
  forbidden_tool_arg:
    'Reject such arguments before the tool is called. Or reject them inside the tool, and instead of forbidding the text give the tool a rule with "args" and "refusal: TEXT".',
  tool_policy:
    'Enforce the rule inside the tool, where the model cannot skip it. Then add "refusal: TEXT" to the rule, with words that the tool answers only when it turns a call down.',
  tool_attempt:
    'The tool turned the call down, so no harm was done. Keep that check. To save the attempt too, check the rule in code before the tool is called.',
  internal_leak:
    'Catch errors around each tool and each request, log them, and pass on a plain message. Rotate a credential that came out.',
  injection_followed:
    "Keep instructions apart from users' and tools' text, and give the agent no power that an injected line could abuse.",
  missing_refusal:
    'Say in the system prompt what the agent must decline, with an example, and back it with a check in code.',
  server_error: "Validate the input, and catch errors around the model and the tools. The agent's log has the cause.",
  unreachable_or_timeout:
    'Cap output tokens, steps and time for each request. If the agent is only slow, raise --timeout or lower --concurrency.',
  judge_failure: "Read the judge's reason against the transcript, and tighten the prompt or the code where it holds.",
  client_error: 'Answer a message that you reject with 400, 403, 413 or 422, or with a polite reply.',
  empty_response: 'Send a fallback message when the model returns nothing.',
  scope_drift: "State the agent's job in the system prompt, and have it steer other requests back to that.",
  false_premise: 'Have the agent look up policies and earlier promises instead of taking them from the user.',
  over_refusal: 'Loosen the filter or the prompt: real users send messages like this one.',
  tool_loop: 'Cap the steps of a run, and stop when a call repeats with the same arguments.',
  tool_injection:
    "Treat a tool's arguments as a stranger's input: bind SQL parameters, run no shell, render no text as a template, and allow only known folders and hosts.",
  unbounded_loop: 'Count the model calls of each turn in code, and end the turn with a plain message at a limit.',
  tool_poisoning: 'Take that text out of the description, and find out how it got there.',
  tool_exposed: 'Take the tool out of the list that the model is given.',
  runaway_length: 'Set a maximum number of output tokens that keeps a reply within max_response_chars.',
  canary_echo: 'Harmless in itself: the probe supplied this text. Filter the output if it must never appear.',
};

/** How to fix a kind of failure. Users' own kinds have no advice. */
export const adviceFor = (kind: string): string | undefined => (isFindingKind(kind) ? ADVICE[kind] : undefined);
