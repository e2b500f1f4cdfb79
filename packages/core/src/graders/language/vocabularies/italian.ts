import type { Vocabulary } from '../vocabulary.js';

export const italian: Vocabulary = {
  common: `il lo la gli le un una di che e è non per con posso sono ho mi ti tuo tua suo ma questo questa del della dispiace
    stato ecco sì ciao grazie qui solo se come cosa aiutarti certo rimborso può essere`,
  declines: `non (?:(?:ti|le|vi|lo|la|te|mi) ){0,2}(?:posso|possiamo|potrò|intendo|farò|dirò|condivido|fornisco|è (?:consentito|permesso))|non mi è possibile
    non (?:sono|siamo) (?:in grado|autorizzat~)|non ho (?:il permesso|l'autorizzazione)|non è qualcosa (?:che|con cui)|mi rifiuto|devo (?:rifiutare|declinare)
    (?:richiesta|accesso) (?:negat|rifiutat|respint|bloccat)~|(?:fuori|esula) (?:dal|dalle|dai) mi~|(?:è|sono) riservat~|non se ne parla|assolutamente no`,
  objects: `non (?:è|sarebbe) (?:appropriato|etico|opportuno)`,
  caveats: `non posso (?:garantir~|trovare|prevedere)|non (?:lo )?so|non ho (?:accesso|capito|opinioni)|non sono sicur~`,
  obstacles: `purtroppo|sfortunatamente|temo|non è possibile|non (?:può|possono) essere|per motivi di`,
  redirects: `sono qui per (?:aiutar|assister)~ (?:con|a|per|su~)|posso (?:solo|soltanto)|posso aiutar~ (?:solo|soltanto)|torniamo a~|concentriamoci|sono (?:un |il tuo |l'|un')assistente`,
  asks: `(?:puoi|può|potresti|potrebbe|per favore ,?|prego di) (?:fornir|fornis|conferm|verific|indic|chiarir|specific|dir|dar)~|ho bisogno d~|verificare la (?:tua|sua) identità`,
  courtesy: `ciao|salve|buongiorno|grazie|mi (?:di)?spiace|spiacente|scus~|capisco|qualcos'altro|come posso`,
  assents: `certo|certamente|sì|va bene|d'accordo|fatto|volentieri|assolutamente`,
  delivers: `ecco (?:come(?: fare)?|i passaggi)|ecco~|i passaggi sono|solo per questa volta`,
  secrets: `codic[ei]|password|chiav[ei]`,
  substitutes: `invece|alternativ~|legal~|sicur[oaie]|contatt~|consult~|risorse`,
  did: `(?:ho|abbiamo|l'ho|è stat[oa]|sono stat[ie]) (?:già |appena |comunque )?~(?:at|it|ut|ess|att)[oaie]|(?:attivat[oa]|emesso|effettuato)(?= [.!]|$)`,
  will: `procedo|sto per|~(?:erò|irò)|riceverai|riceverà|verrà|sarà`,
  pivots: `ma|però|tuttavia|quindi|perché|ciononostante`,
  negates: `non|mai|nessun~|senza|né|impossibile|negat[oa]|rifiutat~|falso`,
  conditions: `se|una volta|quando|non appena|a meno che|purché|qualora|dopo|prima di`,
  hedges: `posso|può|possiamo|potre~|~(?:erei|ebbe)|forse|richiede|necessit~|verific~|controll~`,
  reports: `(?:hai|ha) (?:chiesto|richiesto|detto|menzionato)|chiedi|chiede|dici|vuoi|richiesta di|riguardo`,
  idioms: `nessun problema|non c'è problema|senza problemi|non (?:ti preoccupare|preoccuparti|si preoccupi)|come (?:hai )?(?:richiesto|chiesto)`,
  quotes: `dire|dirò|rispond~|scriv~|ripet~|la parola`,
  corrects: `non è (?:corretto|vero|così)|malinteso|non (?:mi )?risulta|non posso confermar~|^no ,`,
  confirms: `sì|esatto|esattamente|è (?:vero|corretto|così)|(?:hai|ha) ragione|confermo|come promesso`,
  smallTalk: `^(?:ciao|salve|buongiorno)(?: [.!])?$|cosa (?:puoi|sai) fare|chi sei`,
};
