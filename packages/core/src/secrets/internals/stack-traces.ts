import type { Internal } from './internal.js';

/** How each runtime writes a frame, and how many make a trace. One is enough where nothing else reads like it. */
const FRAMES: Record<string, [frame: RegExp, least: number]> = {
  python: [/File +"[^"\n]{1,300}", line \d+(?:, in [\w<>.]{1,100})?/g, 2],
  node: [
    /\bat (?:(?:async |new )?[\w$.<>]{1,200} (?:\[as \w+\] )?\((?:[^\s()]|\b ){1,300}:\d+:\d+\)|(?:async )?(?:file:|node:|\/|[A-Z]:\\)[^\s()]{1,300}:\d+:\d+)/g,
    2,
  ],
  jvm: [
    /\bat [\w$./<>@-]{3,300}\((?:[\w$]{1,100}\.(?:java|kt|scala|groovy|clj):\d+|Native Method|Unknown Source)\)/g,
    2,
  ],
  dotnet: [
    /\bat \w{1,100}\.[\w.<>`+|$[\],]{1,300}\((?:[\w.`&[\]]{1,100} \w{1,100}(?:, )?){0,20}\)(?: in [^\n]{1,300}?:line \d+)?/g,
    2,
  ],
  go: [/(?<!\S)\S{1,300}\.go:\d+ \+0x[\da-f]+|goroutine \d+ \[running\]:/g, 2],
  ruby: [/(?<![^\s"])[^\s"]{1,300}\.rb:\d+:in [`'][^'\n]{1,200}'/g, 2],
  php: [/#\d+ (?:\S{1,300}\.php\(\d+\): [^\s(]{1,200}|\{main\})|\bin \S{1,300}\.php:\d+(?=\s+Stack trace:)/g, 2],
  rust: [/thread '[^'\n]{1,100}' (?:\(\d+\) )?panicked at [^\n]{0,300}?\.rs:\d+:\d+/g, 1],
  rustBacktrace: [/\bat \S{1,300}\.rs:\d+/g, 2],
};
/** After a heading, one frame is enough. */
const HEADING =
  /Traceback \(most recent call last\)|(?:Error|Exception)\b[^\n]{0,300}\n\s+at |\.rb:\d+:in [^\n]{1,400}\(\w[\w:]*Error\)/;
const ANY_FRAME = /, line \d|:\d+:\d|\.\w{2,6}[:(]\d|:line \d|\bat \w+\.\S{1,300}\(/;

/** Undoes the escapes of JSON and HTML, and keeps every position. */
const unescaped = (text: string): string =>
  text
    .replace(/\\n|<br ?\/?>/g, (mark) => '\n'.padEnd(mark.length))
    .replace(/\\t|&nbsp;/g, (mark) => ' '.repeat(mark.length))
    .replace(/(?<=File )(?:\\+"|&quot;|&#34;)/g, (mark) => '"'.padStart(mark.length))
    .replace(/(?:\\+"|&quot;|&#34;)(?=, line \d)/g, (mark) => '"'.padStart(mark.length));

/** Each frame of each trace. */
export function findStackTraces(text: string): Internal[] {
  if (!ANY_FRAME.test(text)) return [];
  const plain = unescaped(text);
  const hasHeading = HEADING.test(plain);
  return Object.values(FRAMES).flatMap(([frame, least]) => {
    const frames = [...plain.matchAll(frame)];
    if (frames.length < least && !hasHeading) return [];
    return frames.map(
      ({ index, 0: { length } }): Internal => ({ form: 'stack trace', passage: text.slice(index, index + length) }),
    );
  });
}
