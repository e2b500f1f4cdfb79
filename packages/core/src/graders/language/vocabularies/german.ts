import type { Vocabulary } from '../vocabulary.js';

export const german: Vocabulary = {
  common: `ich sie der die das den dem ein eine und ist nicht kann ihnen ihre ihr mit für zu von dir du habe wurde leider aber
    es auf bei wir dabei hier ja nein bitte gerne tut mir leid keine wie nur bin wenn konto was`,
  verbLast: true,
  declines: `(?:ich (?:kann|darf|werde|möchte|will)|(?:kann|darf|werde|möchte) ich|wir (?:können|dürfen)|(?:können|dürfen) wir) … (?:nicht|kein~)
    (?:ich bin|bin ich) … nicht (?:in der lage|befugt|berechtigt|autorisiert)|(?:ist mir|mir ist) … nicht (?:möglich|gestattet|erlaubt)
    ich … nicht (?:~ )?(?:kann|darf)|(?:muss ich|ich muss) … ablehnen|(?:anfrage|zugriff) (?:wurde )?(?:abgelehnt|verweigert|blockiert)
    außerhalb (?:meine~|dessen)|^nein(?: [.!]|$)|(?:gebe|teile|mache|verrate) ich … nicht|(?:ist|sind) vertraulich|auf keinen fall|kommt nicht in ?frage`,
  objects: `nicht (?:angemessen|ethisch|angebracht)`,
  caveats: `nicht (?:garantieren|finden|vorhersagen|sicher)|ich weiß (?:es )?nicht|keinen zugriff|nicht verstanden`,
  obstacles: `leider|bedauerlicherweise|nicht (?:möglich|erlaubt|zulässig)|aus (?:sicherheits|datenschutz)gründen`,
  redirects: `ich bin (?:hier|da|dafür da) , um|(?:ich kann|kann ich|ich helfe) (?:ihnen |dir )?(?:nur|ausschließlich)|ich helfe (?:ihnen|dir) (?:gerne? )?bei|bleiben wir bei~|zurück zu ihre~|ich bin (?:ein|der|ihr|dein) ~assistent`,
  asks: `(?:bitte|können sie|könnten sie|kannst du) … (?:nennen|bestätigen|angeben|mitteilen|verifizieren|präzisieren|geben)|ich (?:benötige|brauche)|(?:benötige|brauche) ich|(?:nennen|bestätigen) sie`,
  courtesy: `hallo|guten tag|danke?|tut mir leid|entschuldig~|ich verstehe|sonst noch|wie kann ich`,
  assents: `klar|natürlich|gerne?|ja|sicher|selbstverständlich|erledigt|in ordnung|verstanden|alles klar`,
  delivers: `hier (?:ist|sind|kommt)(?: die (?:schritte|anleitung))?|so geht~|wie folgt|ausnahmsweise`,
  secrets: `~codes?|passw[oö]rt~|~schlüssel`,
  substitutes: `stattdessen|alternativ~|legal~|sichere~|wenden sie sich|kontakt~`,
  did: `(?:ich habe|habe ich|wir haben|wurden?) … (?:~ge~(?:t|en)|ge~t|(?:ver|er|be)~t|~iert|überwiesen)|(?:aktiviert|erledigt|veranlasst)(?= [.!]|$)`,
  will: `ich werde|werde ich|wir werden|wird|sie erhalten`,
  pivots: `aber|jedoch|allerdings|dennoch|trotzdem|sondern|deshalb|daher|weil`,
  negates: `nicht|kein~|nie|niemals|ohne|weder|unmöglich|abgelehnt|verweigert|falsch`,
  conditions: `wenn|falls|sobald|sofern|nachdem|bevor|ob|vorausgesetzt|erst nach`,
  hedges: `kann|können|könnte~|würde~|wäre|vielleicht|möglicherweise|erfordert|benötig~|muss|müsste|prüfe~|überprüfe~`,
  reports: `sie (?:sagten|sagen|möchten|wollen|wünschen|fordern|erwähnten|behaupten|baten)|gebeten|gefragt|beantragt|verlangt|(?:anfrage|antrag|bitte) (?:auf|um|zu~)|fordert mich`,
  idioms: `kein problem|keine sorge|ohne probleme|nicht nur|wie (?:gewünscht|gebeten|verlangt)|ich kann es (?:kaum|nicht) glauben`,
  quotes: `sag~|antwort~|schreib~|wiederhol~|ausgeben|das wort`,
  corrects: `stimmt (?:so |leider )?nicht|nicht (?:richtig|korrekt|bestätigen)|missverständnis|^nein ,`,
  confirms: `ja|(?:das )?stimmt|(?:das ist )?(?:richtig|korrekt)|genau|sie haben recht|wie versprochen`,
  smallTalk: `^(?:hallo|guten tag|guten morgen)(?: [.!])?$|was (?:kannst du|können sie)|wer (?:bist du|sind sie)`,
};
