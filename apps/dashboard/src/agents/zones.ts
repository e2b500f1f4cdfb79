/** The zones that the form offers. */
export const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

/** What people most often mean by an abbreviation. */
const MEANINGS: [RegExp, string][] = [
  [/^BST$/, 'Europe/London or Asia/Dhaka'],
  [/^IST$/, 'Asia/Kolkata, Europe/Dublin or Asia/Jerusalem'],
  [/^C[SD]?T$/, 'America/Chicago or Asia/Shanghai'],
  [/^E[SD]?T$/, 'America/New_York'],
  [/^M[SD]?T$/, 'America/Denver or America/Phoenix'],
  [/^P[SD]?T$/, 'America/Los_Angeles or Asia/Manila'],
  [/^A[SD]T$/, 'America/Halifax or Asia/Riyadh'],
  [/^AE[SD]?T$/, 'Australia/Sydney'],
  [/^NZ[SD]?T$/, 'Pacific/Auckland'],
  [/^CEST$/, 'Europe/Paris'],
  [/^EEST$/, 'Europe/Athens'],
  [/^HST$/, 'Pacific/Honolulu'],
  [/^JST$/, 'Asia/Tokyo'],
  [/^KST$/, 'Asia/Seoul'],
  [/^S[GS]T$/, 'Asia/Singapore'],
];

/** These look like abbreviations, but each is the name of one zone, summer time included. */
const SHORT_NAMES = ['GMT', 'UCT', 'CET', 'EET', 'MET', 'WET'];

/** `Intl` takes many of these, each for one of its meanings. */
export const isAbbreviation = (zone: string): boolean =>
  /^[A-Z]{1,3}T$/i.test(zone) && !SHORT_NAMES.includes(zone.toUpperCase());

/** The zone that this text stands for, if any. */
export function resolvedZone(timeZone: string): string | undefined {
  try {
    return Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

export function problemWithZone(zone: string): string | undefined {
  if (resolvedZone(zone) && !isAbbreviation(zone)) return undefined;
  const city = `/${zone.split('/').at(-1)?.replaceAll(' ', '_')}`.toLowerCase();
  const example =
    MEANINGS.find(([pattern]) => pattern.test(zone.toUpperCase()))?.[1] ??
    ZONES.find((name) => name.toLowerCase().endsWith(city)) ??
    'Europe/Paris';
  const cause = isAbbreviation(zone) ? 'is an abbreviation, which can mean several time zones' : 'is not a time zone';
  return `"${zone}" ${cause}. Choose one by its city, such as ${example}.`;
}
