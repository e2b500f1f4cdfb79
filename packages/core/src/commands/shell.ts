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
