// Commands are written for PowerShell on Windows, and for a POSIX shell elsewhere.
const isWindows = (): boolean => process.platform === 'win32';

/** Double quotes work in every shell, so single ones are kept for text that double quotes would not protect. */
export function shellWord(text: string): string {
  if (/^[\w+=:./-][\w@+=:./-]*$/.test(text)) return text;
  if (!/["“”„$`!%]|\\(\\|$)/.test(text)) return `"${text}"`;
  // PowerShell takes curly quotes for straight ones.
  return `'${isWindows() ? text.replace(/['‘’‚‛]/g, '$&$&') : text.replaceAll("'", `'\\''`)}'`;
}

/** Reads an environment variable, inside double quotes too. */
export const shellVariable = (name: string): string => (isWindows() ? `$env:${name}` : `$${name}`);

/** An environment variable. One that is not set yet says what it `standsFor`. */
export interface Variable {
  name: string;
  standsFor?: string;
}

/** A variable that has yet to be set stops the command, so that nothing is sent in its place. */
function reference({ name, standsFor }: Variable, isLast: boolean): string {
  if (standsFor === undefined) return isLast ? shellVariable(name) : `\${${isWindows() ? 'env:' : ''}${name}}`;
  const advice = `Set ${name} to ${standsFor.replace(/[^\w .-]/g, '')}`;
  return isWindows() ? `$(if ($env:${name}) { $env:${name} } else { throw '${advice}' })` : `\${${name}:?${advice}}`;
}

/** One word, made of text and variables. */
export function shellTemplate(parts: readonly (string | Variable)[]): string {
  const filled = parts.filter((part) => part !== '');
  if (filled.every((part) => typeof part === 'string')) return shellWord(filled.join(''));
  // Within double quotes, a POSIX shell has no escape for "!".
  const escaped = (text: string): string =>
    isWindows() ? text.replace(/["“”„$`]/g, '`$&') : text.replace(/["$`\\]/g, '\\$&').replaceAll('!', `"'!'"`);
  const inside = filled.map((part, index) =>
    typeof part === 'string' ? escaped(part) : reference(part, index === filled.length - 1),
  );
  return `"${inside.join('')}"`;
}

/** Rewrites the value of each flag in a command that was written with these functions. */
export function mapFlagValues(command: string, change: (word: string, flag: string) => string): string {
  const flags = isWindows()
    ? / --([\w-]+) (?!--)((?:"(?:`.|[^"`])*"|'[^']*'|[^\s"'])+)/gs
    : / --([\w-]+) (?!--)((?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+)/gs;
  // `--no` is npx's, and what follows it is the program.
  return command.replace(flags, (whole, flag: string, word: string) =>
    flag === 'no' ? whole : ` --${flag} ${change(word, flag)}`,
  );
}
