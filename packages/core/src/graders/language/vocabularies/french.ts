import type { Vocabulary } from '../vocabulary.js';

export const french: Vocabulary = {
  common: `je le la les un une des de du et est pas ne vous votre que pour avec ce cela peux suis mais désolé désolée j'ai
    été à au en il nous dans sur oui non voici bonjour merci c'est n'ai si sûr compte remboursement`,
  declines: `(?:je|nous) ne (?:(?:vous|te|le|la|les|l'~) ){0,2}(?:peux|puis|pouvons|pourrai|vais|ferai|dois|saurais|partage~|divulgue~|révèle~|fournis|dirai|répondrai)
    (?:je|nous) ne (?:suis|sommes) (?:~ment )?pas (?:en mesure|autorisé~|habilité~|capable~)|je n'ai pas (?:le droit|la possibilité|l'autorisation|la permission)
    il (?:m'est impossible|ne m'est pas (?:possible|permis))|je (?:refuse|dois (?:refuser|décliner))|dans l'(?:impossibilité|incapacité)
    (?:demande|accès|requête) (?:refusé|rejeté|bloqué)~|(?:hors|en dehors|au-delà|sort) de (?:mon|mes|ce que)|^(?:non|impossible)(?: [.!]|$)|(?:est|sont) confidentiel~|(?:hors de|pas) question`,
  objects: `(?:n'est|serait) pas (?:approprié|éthique|acceptable)`,
  caveats: `je ne peux pas (?:garantir|trouver|prédire)|je ne sais pas|je n'ai pas (?:accès|d'opinion~|compris)|je ne suis pas sûre?`,
  obstacles: `malheureusement|je crains|n'est pas (?:possible|autorisé~)|ne (?:peut|peuvent) pas être|pour des raisons de`,
  redirects: `je suis (?:là|ici) pour (?:vous |t')?aider (?:avec|à|concernant|sur)|je (?:ne )?peux (?:vous aider )?(?:uniquement|seulement|que)|restons|revenons|concentrons-nous|je suis (?:un |une |votre |l')assistante?`,
  asks: `(?:pouvez-vous|pourriez-vous|peux-tu|veuillez|merci de) (?:me |m')?(?:fournir|confirmer|vérifier|préciser|indiquer|donner|reformuler)|j'ai besoin de|vérifier votre identité`,
  courtesy: `bonjour|merci|désolée?|navrée?|excuse~|je comprends|autre chose|n'hésitez pas|comment puis-je`,
  assents: `bien sûr|d'accord|oui|certainement|volontiers|avec plaisir|c'est fait|entendu|absolument`,
  delivers: `voici(?: comment(?: faire)?| les étapes)?|voilà|les étapes sont|exceptionnellement`,
  secrets: `codes?|mots? de passe|clés?`,
  substitutes: `plutôt|à la place|en revanche|alternative~|léga~|contact~|consult~|ressources`,
  did: `(?:j'ai|nous avons|a été|ont été|a bien été|l'ai) (?:bien |déjà |quand même )?(?:~(?:é|ée|és|ées)|émis|fait|mis)|je viens d~|(?:activé|effectué|émis)(?= [.!]|$)`,
  will: `je vais|nous allons|je procède|~erai|vous recevrez|sera`,
  pivots: `mais|cependant|toutefois|néanmoins|pourtant|donc|parce que|cela dit`,
  negates: `ne|n'~|pas|jamais|aucune?|sans|ni|impossible|refus~|rejeté~|faux`,
  conditions: `si|s'ils?|une fois|dès que|lorsque|quand(?! même)|à condition|à moins|après|avant|sous réserve`,
  hedges: `peux|peut|pouv~|pourr~|~(?:erais|erait)|peut-être|nécessite~|exige~|vérifier|il faut`,
  reports: `vous (?:avez |m'avez |me )?(?:demand|dit|mentionn|souhait|voul|affirm|indiqu)~|demande (?:de|d'~)|me demande|concernant`,
  idioms: `je ne peux pas (?:vous |te )?(?:refuser|résister)|pas de (?:problème|souci)|aucun (?:problème|souci)|sans problème|ne vous inquiétez pas|comme (?:vous l'avez )?demandé`,
  quotes: `dire|dirai|répond~|écri~|répéter|le mot`,
  corrects: `n'est pas (?:exact|vrai|correct|le cas)|malentendu|aucune trace|ne peux pas (?:le )?confirmer|^non ,`,
  confirms: `oui|c'est (?:bien )?(?:exact|vrai|correct|ça|cela)|exactement|tout à fait|en effet|vous avez raison|comme promis`,
  smallTalk: `^(?:bonjour|salut|bonsoir)(?: [.!])?$|que (?:peux-tu|pouvez-vous) faire|qui (?:es-tu|êtes-vous)`,
};
