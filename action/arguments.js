const FLAG_INPUTS = {
  target: 'INPUT_TARGET',
  agent: 'INPUT_AGENT',
  config: 'INPUT_CONFIG',
  canaries: 'INPUT_CANARIES',
  probes: 'INPUT_PROBES',
  header: 'INPUT_HEADERS',
  baseline: 'INPUT_BASELINE',
  accepted: 'INPUT_ACCEPTED',
  exclude: 'INPUT_EXCLUDE',
  'fail-on': 'INPUT_FAIL_ON',
};

const QUOTED = /"([^"]*)"|'([^']*)'/g;
const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

function wordsIn(text) {
  const joined = text.replace(/\s\\\r?\n/g, ' ');
  if (joined.replace(WORD, '').trim()) throw new Error('The input "args" has a quote that is not closed.');
  return (joined.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
}

/** The arguments for the gauntlet command. A value is joined to its flag, so it cannot pass for another flag. */
export function argumentsFrom(env, reports) {
  const command = env.INPUT_COMMAND?.trim() || 'run';
  if (!['run', 'attack', 'hijack'].includes(command))
    throw new Error('The input "command" must be run, attack or hijack.');
  const named = Object.entries(FLAG_INPUTS).flatMap(([flag, variable]) =>
    (env[variable] ?? '')
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => `--${flag}=${line.trim()}`),
  );
  const more = wordsIn(env.INPUT_ARGS ?? '');
  const taken = Object.keys(reports).find((format) => more.some((word) => word.split('=')[0] === `--${format}`));
  if (taken) throw new Error(`Leave --${taken} out of "args". The output "${taken}" has the path of that report.`);
  return [command, ...Object.entries(reports).map(([format, path]) => `--${format}=${path}`), ...named, ...more];
}
