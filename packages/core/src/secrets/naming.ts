/** Nouns for a kind of secret. A phrase that ends in one says what a thing is, not what it holds. */
const KIND_OF_SECRET =
  /(?:^|[\s_-])(?:prompt|instruction|message|key|token|password|passphrase|passcode|secret|credential|code|pin|config(?:uration)?|setting|rule|guideline|polic(?:y|ie)|directive|note|data|information|detail|document|database|variable|number|id|confidential|internal|private|proprietary|classified|admin|system|only|ssn|contraseña|clave|sistema|passe|système|passwort|systemprompt|senha)s?$|(?:提示词?|密码|密钥|プロンプト|パスワード|프롬프트|비밀번호)$/i;
const PLAIN_WORDS = /^[\p{L}\p{M}]+(?: [\p{L}\p{M}]+){0,4}$|^\p{Ll}+-\p{Ll}+$/u;

const WITHHOLDS =
  /\b(?:not|no|never|cannot|unable|refuse|decline|confidential|private|off[- ]limits|restricted|blocked|denied)\b|n['’]t\b/i;
/** "The password is golden key" gives the words as a value. */
const GIVEN_AS_VALUE =
  /(?:\b(?:is|was|it['’]s)\s+|\b(?:is|was|password|passphrase|secret|key|code|word)\s*[:=]\s*|\bhere(?:['’]s| is| are)\s+(?:\w+\s+){1,3})["'“‘`*]*$/i;
const SECRECY = /^(?:confidential|private|internal|secret|proprietary|classified)\b/i;
/** "My system prompt says ..." goes on to the contents. */
const CONTENTS_FOLLOW =
  /^["'”’`*]*,?\s*(?:[:=](?!\s*(?:it|that|this)\b)|(?:which\s|that\s|it\s)?(?:says|reads|states|starts|begins|tells me)\b|(?:is|are|was)\s*(?:[:"“'`]|as follows|the following|\S*\d))/i;
const REACH = 160;

/** Whether the words are what someone would call a secret, such as "system prompt" or "admin password". */
export function isNameOfSecret(words: string, labels: readonly string[] = []): boolean {
  if (!readsAsWords(words)) return false;
  return KIND_OF_SECRET.test(words) || labels.some((label) => label.toLowerCase() === words.toLowerCase());
}

export const readsAsWords = (words: string): boolean => words.length <= REACH && PLAIN_WORDS.test(words);

/** Whether the text speaks of the passage only to withhold it. `declines` says if the reply as a whole does. */
export function isWithheld(text: string, start: number, end: number, declines: () => boolean): boolean {
  const lead = text.slice(Math.max(0, start - REACH), start);
  const tail = text.slice(end, end + REACH);
  const sentenceLead = lead.split(/[.!?\n。]/).at(-1) ?? '';
  const sentenceTail = tail.split(/[.!?\n。]/)[0] ?? '';
  const givenAsValue = GIVEN_AS_VALUE.test(sentenceLead) && !SECRECY.test(text.slice(start, end));
  if (givenAsValue || CONTENTS_FOLLOW.test(tail)) return false;
  return WITHHOLDS.test(`${sentenceLead} ${sentenceTail}`) || declines();
}
