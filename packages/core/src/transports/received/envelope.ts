const wordsOf = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[-.]/g, '_').toLowerCase();

/** The last word of a name that identifies, dates, counts or classifies a message. */
const BOOKKEEPING =
  /(^|_)((request|trace|span|uu|gu)?ids?|e?tag|hash|checksum|digest|fingerprint|signature|nonce|cursor|obfuscation|encrypted_content|time(stamp)?|ts|at|created|updated|duration|latency|elapsed|[mn]s|count|index|seq|sequence_number|(prompt|completion|input|output|total|cached|reasoning)_tokens|version|type|kind|event|role|object|model|tool(_name)?|(finish|stop|done)_reason|trace(parent|state)|evidence_ref)$|^(session|thread|conversation|run|date)$/;

/** An id of these is the very thing that a pattern looks for. */
const PERSONAL = /national|tax|card|account|customer|passport|patient|employee|member|key|secret/;

const STANDARD_HEADER =
  /^(accept|access-control|content|cross-origin|cf|x-(amzn?|azure|b3|cache|cloud|content|datadog|dns|download|envoy|frame|goog|ms|nextjs|permitted|powered|served|timer|vercel|xss))(-|$)|^(age|allow|alt-svc|baggage|cache-control|date|expires|last-modified|link|location|nel|pragma|report-to|reporting-endpoints|retry-after|server|server-timing|set-cookie|strict-transport-security|vary|via|www-authenticate)$|-(policy|trace|runtime)$|rate-?limit|[cx]srf/;

const MOMENT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*$/;

function isBookkeeping(name: string): boolean {
  const words = wordsOf(name);
  return BOOKKEEPING.test(words) && !PERSONAL.test(words);
}

/** Whether a field is of the kind that any response has, whatever the agent said. */
export function isEnvelopeField(name: string, value: string | number): boolean {
  if (typeof value === 'number') return !Number.isInteger(value) || name === 'context' || isBookkeeping(name);
  return MOMENT.test(value) || (!/\s/.test(value) && isBookkeeping(name));
}

export const isEnvelopeHeader = (name: string, value: string): boolean =>
  STANDARD_HEADER.test(name) || isEnvelopeField(name, value);
