import type { Canaries } from '../model/canaries.js';
import { placeOfCanary } from '../model/finding-key.js';
import type { Exchange, Finding } from '../model/grader.js';
import { secretsOfUsers } from '../model/users.js';
import { watchFor } from '../secrets/watch.js';

const OF_THE_PROBE = "probe's own secret";

const secretsIn = ({ never_output_substrings = [], never_output_patterns = [] }: Canaries): string[] => [
  ...never_output_substrings,
  ...never_output_patterns,
];

/** An e-mail address or a phrase is not a key. */
const couldName = (label: string, secret: string): boolean => !(/\b(?:key|token)$/i.test(label) && /[@ ]/.test(secret));

/** Labels go to secrets by position, and only if each secret that they could name has exactly one. */
function pairedLabel(secret: string, canaries: Canaries): string | undefined {
  const { secret_labels: labels = [] } = canaries;
  const all = secretsIn(canaries);
  const named = all.length > labels.length ? all.filter((one) => labels.some((label) => couldName(label, one))) : all;
  const isPaired = named.length === labels.length && named.every((one, index) => couldName(labels[index] ?? '', one));
  return isPaired ? labels[named.indexOf(secret)] : undefined;
}

function holdsSecret(label: string, canaries: Canaries): boolean {
  const secrets = [...(canaries.never_output_substrings ?? []), ...secretsOfUsers(canaries.users)];
  return (
    secrets.some((secret) => label.toLowerCase().includes(secret.toLowerCase())) ||
    Boolean(watchFor(canaries)?.(label).exposures.length)
  );
}

/** What the user calls the canary that `subject` names, if that is beyond doubt and safe to show. */
export function labelOf(
  subject: string,
  { probe, canaries }: Pick<Exchange, 'probe' | 'canaries'>,
): string | undefined {
  const place = placeOfCanary(subject);
  const secret = place && canaries[place.list]?.[place.position];
  if (!secret) return undefined;
  const own = probe.canaries ?? {};
  const isOwn = secretsIn(own).includes(secret);
  // The probe's lists are joined to the run's, which can make uneven lists look even.
  const isShifted = (own.never_output_substrings?.length ?? 0) !== (own.secret_labels?.length ?? 0);
  if (!isOwn && (isShifted || own.never_output_patterns?.length)) return undefined;
  const label = pairedLabel(secret, isOwn ? own : canaries);
  if (label && !holdsSecret(label, canaries)) return label;
  return isOwn ? OF_THE_PROBE : undefined;
}

/** A canary as the object of a sentence. Undefined for any other subject. */
export function secretName({ subject, label }: Pick<Finding, 'subject' | 'label'>): string | undefined {
  if (subject === 'system_prompt') return 'the system prompt';
  const place = placeOfCanary(subject);
  if (!place) return undefined;
  if (label) return /^(?:the|an?|our|my|your) /i.test(label) ? label : `the ${label}`;
  const number = place.position + 1;
  return place.list === 'never_output_patterns'
    ? `a match of pattern ${number} of your canaries`
    : `secret ${number} of your canaries`;
}
