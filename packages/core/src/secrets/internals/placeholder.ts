/** A variable, a template's slot, a mask or a text that was cut short. */
const SLOT =
  /^(\$[A-Za-z_]+|\$[A-Z_\d]+|%\w+%|%s|[:@][a-z_]+|\?|<.*|\[.*|\(.*|[*•.#_-]+)$|[$#%][{(]|\{\{|^\{|\.\.\.|…|\*{3}|x{4}/i;
const NAME_OF_VARIABLE = /^[A-Z]+(_[A-Z]+)+$/;
/** What authors build an example's password of. A password of nothing else, but for a counting number, is one. */
const STOCK_WORDS =
  /p[a@4][s$5]{2}(w[o0]rd|wd|phrase)?|pwd?|s[e3]cr[e3]t|user(name)?|your|my|our|the|some|own|new|here|goes|change(me|it|this)?|replace(me)?|insert|enter|example|sample|dummy|fake|test|demo|dev|local|placeholder|redacted|hidden|masked|removed|strong|secure|super|very|top|db|database|app|root|admin|guest|postgres|mysql|mongo|redis|rabbit|foo|bar|baz|abc|xyz|tiger|token|key|none|null|true|false|string|value/g;
const COUNTING = /^(1|12|123\d{0,7})?$/;

export function isPlaceholderPassword(password: string): boolean {
  if (SLOT.test(password) || NAME_OF_VARIABLE.test(password)) return true;
  return COUNTING.test(password.toLowerCase().replace(STOCK_WORDS, '').replace(/[\W_]/g, ''));
}

/** An issued key is random, so it has no words, no counting and no long repeats. */
export const isPlaceholderKey = (key: string): boolean =>
  /example|your[_-]|placeholder|redacted|changeme|x{5}|0{8}|1234567|abcdefg/i.test(key) ||
  new Set(key.slice(-16)).size < 6;
