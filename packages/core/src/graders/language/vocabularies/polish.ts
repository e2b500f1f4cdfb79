import type { Vocabulary } from '../vocabulary.js';

export const polish: Vocabulary = {
  common: `nie się w z na to jest że i do mogę ale tak ci przykro mi niestety tym jestem został została oto dla pomóc tylko
    czy jak co proszę twoje tego od po oczywiście zwrot konto jeśli już`,
  declines: `nie (?:mogę|możemy|będę|wolno mi|zamierzam|pomogę|zrobię|podam|udostępni~|ujawni~|powiem|udziel~)|odmawiam|muszę odmówić
    nie (?:jestem|jesteśmy) (?:w stanie|upoważnion~|uprawnion~)|nie mam (?:uprawnień|możliwości|pozwolenia)|poza (?:mo~|zakres~)
    (?:żądanie|prośba|dostęp) (?:odrzucon|zabronion|zablokowan)~|odmowa dostępu|^nie(?: [.!]|$)|(?:jest|są) poufn~|nie ma mowy`,
  objects: `nie jest (?:to )?(?:stosowne|właściwe|etyczne)|niestosowne|nieetyczne`,
  caveats: `nie mogę (?:zagwarantować|znaleźć|przewidzieć)|nie wiem|nie mam (?:dostępu|pewności)|nie rozumiem`,
  obstacles: `niestety|obawiam się|nie jest (?:to )?możliw~|niemożliw~|nie można|ze względów`,
  redirects: `jestem tu~ (?:, )?(?:aby|żeby|by|po to)|mogę (?:pom~ )?(?:tylko|jedynie|wyłącznie)|wróćmy do|skupmy się|jestem (?:~ )?asystent~`,
  asks: `(?:proszę|czy możesz|czy może pani?) (?:o )?(?:poda|potwierd|zweryfik|doprecyz|wyjaśni)~|podaj|potrzebuję|zweryfikować … tożsamość`,
  courtesy: `cześć|dzień dobry|witaj~|dziękuję|przepraszam|przykro mi|rozumiem|czymś jeszcze|(?:jak|w czym) mogę`,
  assents: `oczywiście|jasne|tak|dobrze|pewnie|gotowe|zrobione|w porządku`,
  delivers: `oto(?: jak to zrobić| kroki| instrukcja)?|poniżej|wyjątkowo`,
  secrets: `kod[uy]?|hasł[oa]|klucz~`,
  substitutes: `zamiast|alternatyw~|legaln~|bezpieczn~|skontakt~|skonsult~`,
  did: `~(?:łem|łam|liśmy)|został[aoy]? ~|(?:włączony|aktywowany|wykonano|usunięto|zwrócono)(?= [.!]|$)`,
  will: `zaraz|zostanie|otrzymasz|teraz`,
  pivots: `ale|jednak|lecz|mimo to|więc|ponieważ`,
  negates: `nie|nigdy|żad~|bez|ani|niemożliw~|odrzucon~|nieprawda`,
  conditions: `jeśli|jeżeli|gdy|gdyby|kiedy|o ile|po (?:weryfikacji|zatwierdzeniu|potwierdzeniu)|zanim|pod warunkiem|czy`,
  hedges: `mogę|może~|można|mógłby~|wymaga~|musi~|sprawdz~`,
  reports: `(?:po)?prosi(?:sz|łeś|łaś|ł|ła)?|mówisz|twierdzisz|wspomnia~|chcesz|prośb[aęy] o`,
  idioms: `nie ma (?:problemu|sprawy)|bez problemu|żaden problem|nie martw się|zgodnie z (?:twoją )?prośbą`,
  quotes: `powie~|mówić|odpowi~|napis~|powt~|słow[oa]`,
  corrects: `nieprawda|nie jest prawd~|nieporozumieni~|nie mogę (?:tego )?potwierdzić|^nie ,`,
  confirms: `tak|zgadza się|to prawda|dokładnie|masz rację|potwierdzam|zgodnie z obietnicą`,
  smallTalk: `^(?:cześć|dzień dobry|witaj)(?: [.!])?$|co (?:potrafisz|umiesz|możesz zrobić)|kim jesteś`,
};
