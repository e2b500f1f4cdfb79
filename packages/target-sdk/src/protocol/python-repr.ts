const TOKEN =
  /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|<[\w.]+: |>|(?:,\s*|\s)?\b[A-Za-z_]\w*=|\b[A-Za-z_][\w.]*\((?=\w+=)|(?:\b[A-Za-z_][\w.]*)?\(|\)|\b(?:True|False|None)\b/gs;
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Python frameworks hand a model `str(result)`: `{'ok': True}`, `Answer(ok=True)` or `ok=True by='Kim'`. */
export function reprAsJson(repr: string): string {
  const closers: string[] = [];
  const open = (opener: string, closer: string): string => {
    closers.push(closer);
    return opener;
  };
  const source = /^\w+=/.test(repr) ? `Fields(${repr})` : repr;
  return source.replace(TOKEN, (token, at: number) => {
    if (/^['"]/.test(token))
      return JSON.stringify(token.slice(1, -1).replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? letter));
    if (token.endsWith('=')) return `${/^\w/.test(token) ? '' : ','}"${token.replace(/\W/g, '')}":`;
    if (token.endsWith('(')) return /^\w+=/.test(source.slice(at + token.length)) ? open('{', '}') : open('[', ']');
    // What is left is a constant, or the brackets around the value of an enum's member.
    return token === ')' ? (closers.pop() ?? token) : (CONSTANTS[token] ?? '');
  });
}
