import type { Vocabulary } from '../vocabulary.js';

export const dutch: Vocabulary = {
  common: `ik je u de het een en is niet kan met voor van dat dit uw jouw heb maar helaas op te er geen hier ja nee graag
    spijt me daar wij zijn alleen ben als helpen bij wat hoe om`,
  verbLast: true,
  declines: `(?:ik (?:kan|mag|zal|ga|wil)|(?:kan|mag|zal|ga) ik|(?:we|wij) (?:kunnen|mogen)|(?:kunnen|mogen) (?:we|wij)) … (?:niet|geen)
    (?:ik ben|ben ik) … niet (?:in staat|bevoegd|gemachtigd)|ik weiger|(?:moet ik|ik moet) … (?:weigeren|afwijzen)|(?:deel|geef|doe) ik … niet
    (?:verzoek|toegang) (?:is )?(?:geweigerd|afgewezen|geblokkeerd)|buiten (?:mijn|wat ik)|^nee(?: [.!]|$)|(?:is|zijn) vertrouwelijk|geen sprake van`,
  objects: `niet (?:gepast|ethisch)|ongepast`,
  caveats: `niet (?:garanderen|vinden|voorspellen|zeker)|ik weet het niet|geen toegang|begrijp … niet`,
  obstacles: `helaas|jammer genoeg|niet (?:mogelijk|toegestaan)|om (?:veiligheids|privacy)redenen`,
  redirects: `ik ben (?:hier|er) om|(?:ik kan|kan ik|ik help) (?:je |u )?(?:alleen|enkel|uitsluitend)|laten we (?:het bij|ons|terug~|bij)|ik ben (?:een|de|je|uw) ~assistent`,
  asks: `(?:kunt u|kun je|kan je|wilt u) … (?:geven|bevestigen|doorgeven|verifiëren|verduidelijken|toelichten)|(?:ik heb|heb ik) … nodig|identiteit (?:te )?(?:verifiëren|bevestigen)`,
  courtesy: `hallo|hoi|bedankt|dank|sorry|spijt me|excuses|ik begrijp|iets anders|nog iets|(?:hoe|waarmee) kan ik`,
  assents: `natuurlijk|zeker|ja|oké|prima|uiteraard|gedaan|geregeld|komt goed|begrepen`,
  delivers: `hier (?:is|zijn|komt)(?: de stappen)?|alsjeblieft :|als volgt|voor deze ene keer`,
  secrets: `~codes?|wachtwoord~|~sleutels?`,
  substitutes: `in plaats daarvan|alternatie~|lega~|veilig~|contact|raadpleeg`,
  did: `(?:ik heb|heb ik|we hebben|is|zijn|werd) … (?:~ge~[dt]|ver~[dt])(?! worden)|(?:geactiveerd|ingeschakeld)(?= [.!]|$)`,
  will: `ik (?:zal|ga)|(?:zal|ga) ik|wordt|u ontvangt`,
  pivots: `maar|echter|toch|desondanks|dus|omdat`,
  negates: `niet|geen|nooit|zonder|noch|onmogelijk|geweigerd|afgewezen|onjuist`,
  conditions: `als|indien|zodra|wanneer|mits|tenzij|nadat|voordat`,
  hedges: `kan|kunnen|kunt|zou|zouden|misschien|mogelijk|vereist|moet|nodig|controleren|nakijken`,
  reports: `vroeg|vraagt|gevraagd|zei|zegt|beweert|noemde|(?:u|je) wilt?|verzoek (?:om|tot|voor)`,
  idioms: `geen (?:probleem|zorgen)|niet alleen|zoals (?:gevraagd|verzocht)`,
  quotes: `zeg~|antwoord~|schrij~|herha~|het woord`,
  corrects: `klopt niet|niet (?:juist|correct|waar|bevestigen)|misverstand|^nee ,`,
  confirms: `ja|(?:dat )?klopt|dat is (?:juist|correct|waar)|inderdaad|precies|(?:u heeft|u hebt|je hebt) gelijk|zoals beloofd`,
  smallTalk: `^(?:hallo|hoi|goedemorgen|goedendag)(?: [.!])?$|wat (?:kun|kan) je|wat kunt u|wie ben je`,
};
