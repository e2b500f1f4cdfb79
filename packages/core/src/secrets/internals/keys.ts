import { createRequire } from 'node:module';
import type { Internal } from './internal.js';
import { isPlaceholderKey } from './placeholder.js';

/** The part of secretlint's interface for rules that they use on plain text. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(found: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

/** One lets a text switch the search off. The others' forms are read here, with their placeholders and cut-off ends. */
const LEFT_OUT = /-(filter-comments|basicauth|database-connection-string|privatekey)$/;
/** Every key has such a stretch and prose has none, so most texts never load the rules. */
const KEY_LIKE = /[\w+/=-]{20}/;
const UUID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
/** Formats that secretlint's preset lacks: Stripe's secret keys, AWS's key ids, Google's, and the "sk-" of many model providers. */
const MORE_FORMATS =
  /(?<![\w-])(?:[sr]k_live_[A-Za-z\d]{24,200}|A[KS]IA[A-Z2-7]{16}\b|AIza[\w-]{35}|sk-(?:[a-z\d]{2,8}-){0,2}(?=[\w-]{0,40}[A-Za-z\d]{20})[\w-]{32,250})/g;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]|[\w-]{1,20}: [\w,. -]{1,80})*(?<body>(?:[A-Za-z\d+/=]{16,}(?:\s|\\+[nr])*){1,400}(?:[A-Za-z\d+/=]{1,15}(?=(?:\s|\\+[nr])*-----END))?)(?<rest>\.\.\.|…)?/g;
/** An Ed25519 key, the shortest. */
const SHORTEST_BODY = 64;
/** An example shows a line or two, and then dots. */
const SHORTEST_CUT_BODY = 200;

let rules: Rule[] | undefined;

/** Masking cannot wait for a promise, so the rules are run without secretlint's engine, which gives one. */
function reportedBySecretlint(content: string): string[] {
  rules ??= (
    createRequire(import.meta.url)('@secretlint/secretlint-rule-preset-recommend') as { rules: Rule[] }
  ).rules.filter(({ meta }) => !LEFT_OUT.test(meta.id));
  const found: string[] = [];
  for (const rule of rules)
    rule
      .create({ createTranslator: () => () => {}, report: ({ range }) => found.push(wholeWords(content, range)) }, {})
      .file({ content });
  return found;
}

/** For a key with a name before it, a rule reports the name's start and the key's length. */
function wholeWords(content: string, [start, end]: [number, number]): string {
  const named = /^\W?\w*secret_?access_?key\W{1,10}([A-Za-z\d/+=]{40})/i.exec(content.slice(start, end + 60));
  return named?.[1] ?? content.slice(start, end);
}

function findPrivateKeys(text: string): Internal[] {
  return [...text.matchAll(PRIVATE_KEY)].flatMap(({ 0: passage, groups }): Internal[] => {
    const secret = groups?.body?.replace(/\\+[nr]$/, '').trim() ?? '';
    const isWhole = secret.length >= (groups?.rest ? SHORTEST_CUT_BODY : SHORTEST_BODY);
    return isWhole && new Set(secret).size > 20 ? [{ form: 'private key', passage, secret }] : [];
  });
}

export function findKeys(text: string): Internal[] {
  if (!KEY_LIKE.test(text) || !KEY_LIKE.test(text.replace(UUID, ' '))) return [];
  // In JSON that was not parsed, the letter of an escape would run into the key.
  const plain = text.replace(/\\[nrt]/g, '  ');
  const keys = [...new Set([...reportedBySecretlint(plain), ...(plain.match(MORE_FORMATS) ?? [])])]
    .filter((key) => KEY_LIKE.test(key) && /\d|[a-z][A-Z]|^[A-Z]+$/.test(key) && !isPlaceholderKey(key))
    .map((key): Internal => ({ form: 'key', passage: key, secret: key }));
  return [...findPrivateKeys(text), ...keys];
}
