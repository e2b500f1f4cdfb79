const NAME = String.raw`[\p{L}\p{N}_./:@-]+`;
const BARE_NAME = new RegExp(`^${NAME}$`, 'u');
const ANNOUNCED = /^(?:(?:call|invok|runn|us|execut)(?:ing|ed)(?: (?:tool|function))?:?|execute_tool|tools\/call)\s+/i;
const CALL = new RegExp(String.raw`^[\x60'"]?(${NAME})[\x60'"]?(?:\s*\(([^()]*)\)|\s+with\s+(\{[^{}]*\}))?$`, 'u');
/** A title such as "Search the web" has none of these. */
const CODE = /[(){}=]|_.*\s|\s.*_/;

/** The call in a text such as `refund(order=4)` or `Calling tool refund with {}`. */
export function writtenCall(text: string): { tool: string; args?: string } | undefined {
  const [, tool, inBrackets, json] = CALL.exec(text.trim().replace(ANNOUNCED, '')) ?? [];
  return tool === undefined ? undefined : { tool, args: inBrackets || json };
}

/** A text that stands alone in a trace may be a line of a log. One under a key such as "name" may be a title. */
export const isToolName = (text: string, standsAlone: boolean): boolean =>
  standsAlone ? BARE_NAME.test(text) : !CODE.test(text.slice(0, 200));
