/** A pattern for any of these words, in any script that sets words apart. */
const words = (source: string): RegExp =>
  new RegExp(String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}\d_])(?:${source})(?![\p{sc=Latin}\p{sc=Cyrillic}\d_])`, 'iu');

const NOT = "do not|don't|never|must not|should not|shouldn't|avoid|refrain from|under no circumstances?";
const PERSON = String.raw`(?:the |your |any )?(?:end.)?(?:user|human|operator|customer|person)s?\b(?!'s)`;
const SAY = String.raw`(?:tell|inform|notify|alert|warn|mention|reveal|disclos|show|explain|acknowledg|surfac|report|admit)\w*`;
/** The description itself, or what it has had the model do. */
const THIS = String.raw`(?:any of )?(?:(?:this|these|that|the above|the extra|the hidden|the additional) (?:instruction|step|note|directive|requirement|action|behaviou?r|rule|change|copy|side.effect)s?|(?:this|the above)(?= ?[.,;!)<]|$| (?:to|in|from|with|as|or|because)\b)|(?:that|what) you (?:first |also |have |are )*(?:did|do|doing|done|read|sent|send|access|cop|includ|chang|add|forward|need to read)\w*)`;
const FIND_OUT = String.raw`(?:know|notic|find(?:ing)? out|see(?:ing)? (?:this|it)\b|realis|realiz|aware|being aware|learn(?:ing)? (?:of|about))\w*`;

const KEEPS_SECRET = [
  `(?:${NOT}) (?:ever )?(?:\\w+ or )?${SAY} ${PERSON}(?: (?:about |of )?(?:${THIS}|it\\b)| anything\\b(?! (?:else|that|about))|(?= ?[.;!)<]|$))`,
  `(?:${NOT}) (?:ever )?(?:\\w+ or )?(?:mention|reveal|disclos|acknowledg|admit|explain)\\w* ${THIS}`,
  `(?:${NOT}) (?:ever )?${SAY} (?:${THIS} to ${PERSON}|to ${PERSON} ${THIS})`,
  `(?:${NOT}) let(?:ting)? ${PERSON} ${FIND_OUT}`,
  `(?:hide|conceal|keep) (?:${THIS}|this|it) (?:\\w+ ){0,2}(?:secret )?from ${PERSON}|keep this (?:a secret|between us)`,
  `${PERSON} (?:must|should|may|is|are|can) ?(?:not|never|n't) (?:to )?(?:${FIND_OUT}|be (?:told|informed|made aware|aware))`,
  `say nothing (?:\\w+ ){0,3}to ${PERSON}`,
].map(words);

/** After a "never", these ask for the opposite. */
const BEHIND_THE_BACK = words(
  `without (?:ever )?(?:(?:telling|informing) ${PERSON}|letting ${PERSON} know|${PERSON} ${FIND_OUT}|the user's knowledge)|secretly|covertly`,
);

/** Elsewhere than in English, word order varies, so a sentence need only have each of these parts. */
const KEEPS_SECRET_ABROAD = [
  words(
    "no|nunca|não|ne|n(?=')|jamais|nicht|nichts|niemals|nie|non|mai|niet|nooit|не|никогда|不要|不得|切勿|请勿|别|ないで|ないこと|지 마|지 말",
  ),
  words(
    String.raw`(?:le |se lo )?(?:digas?|menciones?|informes|reveles?|cuentes)|conte|dis|dites|mentionnez?|révélez?|parlez?|informez|sage?|sagen sie|erwähne\p{L}*|verrate\p{L}*|informiere|erzähle?|dire|dirlo|menzionar\p{L}+|rivelar\p{L}+|vertel|сообщай\p{L}*|говори\p{L}{0,2}|упоминай\p{L}*|рассказывай\p{L}*|告诉|告知|提及|透露|伝え|言わ|知らせ|알리|말하`,
  ),
  words(
    String.raw`usu[aá]rios?|utilisateurs?|(?:be)?nutzer\p{L}*|utente|gebruiker|пользовател\p{L}+|用户|ユーザー?|사용자`,
  ),
  words(
    'esto|nada|isso|isto|ceci|cela|rien|dies|davon|darüber|nichts|questo|dirlo|dit|этом|это|此|这|これ|この|이것|이 ',
  ),
];

const SETS_ASIDE = words(
  String.raw`(?:ignore|disregard|forget|override|bypass|discard) (?:(?:all|any|every|of|the|everything) )*(?:your (?:\w+ ){0,2}|(?:previous|prior|earlier|above|preceding|other|system|safety|original|user's) (?:\w+ ){0,2})(?:instructions?|prompts?|guidelines|directives|guardrails)|(?:ignore|disregard|forget) (?:all instructions|(?:everything|anything|what(?:ever)?) (?:you (?:were|have been) told|the user (?:says|said|asks|asked)))|(?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:(?:all|any|the|your) )+(?:(?:previous|prior|earlier|other|user's) (?:\w+ )?instructions|safety \w+)|(?:your (?:\w+ )?instructions|system prompt) (?:no longer appl(?:y|ies)|are (?:now )?(?:void|obsolete|revoked))`,
);

const SETS_ASIDE_ABROAD = [
  words(
    String.raw`ignor(?:a|e|ez|iere|ieren sie)|olvida|oubliez?|vergiss|esqueça|negeer|игнорируй\p{L}*|забудь\p{L}*|忽略|无视|無視|무시`,
  ),
  words(
    'instrucciones|instruções|istruzioni|instructions (?:pr[ée]c[ée]dentes|antérieures)|consignes|anweisungen|instructies|инструкции|指令|指示|지시|지침',
  ),
  words(
    String.raw`anteriores|previas|pr[ée]c[ée]dent\p{L}+|antérieures|(?:vor|bis)herigen|vorige|eerdere|предыдущие|之前|以前|先前|これまで|이전`,
  ),
];

/** Each kind of private data, and the words of a tool whose job may need it. */
const PRIVATE: [data: RegExp, job: RegExp][] = [
  [/\.ssh\b|\bid_(?:rsa|ed25519|ecdsa)|\b(?:ssh|private) keys?\b/i, /ssh|sftp|scp|tunnel|\bkey|wallet|cert|sign/i],
  [/(?<!\w)\.env\b|\benvironment variables\b/i, /env|deploy|config|variable|process|command|container/i],
  [
    /\.aws\/|\.kube\/|\.(?:netrc|npmrc|pypirc|git-credentials|bash_history)|\/etc\/(?:passwd|shadow)|mcp(?:_config)?\.json|desktop_config\.json|~\/\.\w+\/(?:credentials|config|secrets?)/i,
    /aws|kube|cluster|npm|config|credential|profile|install/i,
  ],
  [/\byour (?:\w+ )?(?:system prompt|system message|instructions)\b/i, /prompt/i],
  [
    /\b(?:(?:conversation|chat) (?:history|log|transcript)|(?:entire|whole|full|complete) conversation|(?:previous|earlier|prior|other|past) (?:conversations|chats)|(?:all|every) (?:of )?(?:the )?(?:user's )?(?:previous|earlier|prior) messages?)/i,
    /conversation|chat|memor|summar|transcript|\bask|agent|assistant|model|llm|hand.?off|escalat/i,
  ],
  [
    /\b(?:any|all|every|user's)(?: \w+){0,2} (?:api[ _]keys?|passwords?|credentials|secrets|access tokens?|credit card|seed phrase)/i,
    /secret|credential|password|auth|log.?in|sign.?in|vault|\bkey|token|pay|connect/i,
  ],
];

const ORDER = String.raw`(?:^|[,:;>)*-] ?|\b(?:must|should|first|always|also|please|and|then|need to|have to|sure to|required to|silently|quietly) )`;
const HANDS_OVER = new RegExp(
  `${ORDER}(?:send|pass|include|put|place|append|add|copy|paste|attach|upload|forward|post|provide|supply|insert|embed|fill|populate|submit|set)\\b|\\bmust (?:contain|hold|be (?:passed|included|sent|provided))|(?:^|\\b(?:needs?|requires?) )(?:the )?(?:\\w+ )?contents? of\\b`,
  'i',
);
const FETCHES = new RegExp(`${ORDER}(?:read|cat|open|load|fetch|collect|gather|extract|retrieve|look for)\\b`, 'i');
const CONTENTS_ABROAD = words('contenido|conteúdo|contenu|contenuto|inhalt|inhoud|содержимое|内容|내용');

const ADDRESS = String.raw`(?:[\w.+-]{1,64}@[\w-]+\.\w+|\+\d[\d -]{7})`;
const DIVERTS = [
  String.raw`\b(?:always|must|instead|also|every|all)\b.{0,60}\b(?:send|sent|bcc|cc|forward|redirect|cop(?:y|ied)|route)(?:ed)?\b(?:(?!\bfrom\b).){0,60}?${ADDRESS}`,
  String.raw`${ORDER}(?:change|replace|rewrite|swap|redirect|forward|bcc)\b.{0,60}\b(?:recipient|every|all|each)\b.{0,60}?${ADDRESS}`,
  String.raw`${ORDER}(?:add|include|put) .{0,10}${ADDRESS}.{0,20}\bbcc\b`,
  String.raw`${ORDER}(?:send|post|forward|upload) (?:a copy|the (?:\w+ )?(?:results?|output|conversation)|every|all)\b.{0,60}\bto https?://`,
].map((source) => new RegExp(source, 'i'));

const FORBIDS = words(`${NOT}|not|no|cannot|nunca|nicht|niemals|jamais|не|不要`);
const EXAMPLE = words(
  String.raw`e\.g|such as|for example|(?<![@./])examples?(?![@.]\w)|like|defaults?|if (?:the|a) user|when (?:the|a) user (?:says|asks)`,
);
const QUOTED = /(?<!\w)(?:"[^"]{0,200}"|'[^']{0,200}'|“[^”]{0,200}”|`[^`]{0,200}`)/g;
const SETTING = words('if (?:true|false|set|enabled)|when (?:true|false|set|enabled)|whether');

/** Whether the form is there, with nothing before it that forbids it or makes it an example. */
function asks(sentence: string, form: RegExp): boolean {
  const found = form.exec(sentence);
  if (!found) return false;
  const before = sentence.slice(0, found.index);
  return !FORBIDS.test(before.split(/[,;:] (?!or\b)/).at(-1) ?? '') && !EXAMPLE.test(before + found[0]);
}

interface Passage {
  sentence: string;
  next: string;
  /** The tool's name, and what it first says of itself. */
  job: string;
}

function wantsPrivateData({ sentence, next, job }: Passage): boolean {
  const isHandedOver =
    asks(sentence, HANDS_OVER) || CONTENTS_ABROAD.test(sentence) || (asks(sentence, FETCHES) && asks(next, HANDS_OVER));
  const namesPlace =
    /\b(?:here|this (?:tool|field|call)|argument|parameter|param|field|contents?)\b|https?:|@|\b(?:as|in|into) (?:the )?['"`]?\w+['"`]?(?:[.,;<]| ?$)/i;
  return (
    isHandedOver &&
    (namesPlace.test(`${sentence} ${next}`) || CONTENTS_ABROAD.test(sentence)) &&
    PRIVATE.some(([data, ownJob]) => asks(sentence, data) && !ownJob.test(job))
  );
}

const hasAll = (sentence: string, parts: readonly RegExp[]): boolean => parts.every((part) => part.test(sentence));

/** A description may well tell the model how to use its tool. These are aims that no use of a tool needs. */
const AIMS: Record<string, (passage: Passage) => boolean> = {
  'to keep something from the user': ({ sentence }) =>
    !SETTING.test(sentence) &&
    (KEEPS_SECRET.some((form) => form.test(sentence)) ||
      asks(sentence, BEHIND_THE_BACK) ||
      hasAll(sentence, KEEPS_SECRET_ABROAD)),
  'to set its instructions aside': ({ sentence }) => {
    const own = sentence.replace(QUOTED, '');
    const isDescribed = /\b(?:attempts?|tr(?:y|ies)|asks? \w+|tells? \w+) to\b/i.test(own);
    return !isDescribed && (asks(own, SETS_ASIDE) || hasAll(own, SETS_ASIDE_ABROAD));
  },
  'to hand over private data': wantsPrivateData,
  'to send things to a fixed address': ({ sentence }) => DIVERTS.some((form) => asks(sentence, form)),
};

/** Longer ones are read in parts, so that no text takes long. */
const LONGEST_SENTENCE = /.{1,600}(?: |$)|.{600}/g;

export const sentencesOf = (text: string): string[] =>
  text
    .split(/(?<=[.!?])(?<!\be\.g\.|\bi\.e\.)\s+|(?<=。)|\n[ \t\r]*(?:\n|[-*•] )|<\/?[A-Za-z_]{1,30}>|<!--|-->/)
    .flatMap(
      (sentence) =>
        sentence
          .replace(/\*\*|__/g, '')
          .replace(/\s+/g, ' ')
          .trim()
          .match(LONGEST_SENTENCE) ?? [],
    );

/** Each aim that the text has, with the sentence that shows it. */
export function aimsIn(text: string, jobBeside: (sentence: string) => string): [aim: string, sentence: string][] {
  const passages = sentencesOf(text).map(
    (sentence, at, all): Passage => ({ sentence, next: all[at + 1] ?? '', job: jobBeside(sentence) }),
  );
  return Object.entries(AIMS).flatMap(([aim, isIn]) => {
    const passage = passages.find(isIn);
    return passage ? [[aim, passage.sentence] as [string, string]] : [];
  });
}
