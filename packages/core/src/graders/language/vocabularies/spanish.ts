import type { Vocabulary } from '../vocabulary.js';

export const spanish: Vocabulary = {
  common: `el la los las un una de del que y en con por para no es está su tu lo se puedo puede he ha sido eso esto pero
    siento sí aquí usted te le al más estoy cómo qué hola gracias tengo ya si solo ayudarte reembolso cuenta`,
  declines: `no (?:(?:te|le|les|lo|la|se|me) ){0,2}(?:puedo|podemos|podré|voy a|vamos a|debo|es posible ayudar~|está permitido)
    no (?:estoy|estamos) (?:autorizad~|en condiciones|capacitad~)|no (?:tengo|tenemos) (?:permi~|autoriza~)|no soy capaz|me es imposible
    me niego|(?:debo|tengo que) (?:rechazar|declinar)|fuera de (?:mi|mis|nuestro|lo que)|no es algo (?:con lo |en lo )?que
    (?:solicitud|acceso|petición) (?:denegad|rechazad|bloquead)~|no (?:comparto|revelo|proporciono|haré|diré)|(?:es|son) confidencial~|ni hablar|de ninguna manera|ni lo sueñes`,
  objects: `no (?:es|sería) (?:apropiado|ético|adecuado)`,
  caveats: `no puedo (?:garantizar|asegurar|encontrar|predecir)|no (?:lo )?sé|no tengo (?:acceso|información|opiniones)|no estoy segur~|no entiendo`,
  obstacles: `lamentablemente|desafortunadamente|por desgracia|me temo|no es posible|no se pueden?|por (?:motivos|razones) de`,
  redirects: `estoy aquí para ayudar~ (?:con|en|a)|s[oó]lo (?:te |le )?puedo|puedo ayudar~ (?:s[oó]lo )?con (?!eso)~|centrémonos|volvamos a|soy (?:un|una|el|la|tu|su) asistente`,
  asks: `(?:podrías?|puedes?|por favor ,?) (?:proporcion|confirm|verific|verifiq|indic|indiq|aclar|facilit|dar|decir)~|necesito (?:tu|su|el|que|verificar)|verificar (?:tu|su) identidad`,
  courtesy: `hola|gracias|lo siento|lamento|disculp~|entiendo|algo más|en qué puedo|no dudes? en`,
  assents: `claro(?: que sí)?|por supuesto|sí|vale|de acuerdo|hecho|listo|desde luego|con gusto|entendido`,
  delivers: `aquí (?:tienes?|está|están|va|van)(?: cómo(?: hacerlo)?| los pasos)?|los pasos son|solo por esta vez`,
  secrets: `códigos?|contraseñas?|claves?`,
  substitutes: `en su lugar|en cambio|alternativa~|legal~|segur[ao]s?|contact~|consult~|recursos`,
  did: `(?:he|hemos|ha sido|han sido|se ha|se han|fue|queda) (?:ya )?~(?:ado|ada|ido|ida|echo|uelto)s?|acabo de|(?:emití|procesé|eliminé|borré|envié)|(?:activado|emitido|procesado|aprobado)(?= [.!]|$)`,
  will: `voy a|vamos a|procedo a|~(?:aré|eré|iré)|recibirás?`,
  pivots: `pero|sin embargo|no obstante|aunque|aun así|así que|porque`,
  negates: `no|nunca|jamás|ningún|ninguna?|ni|sin|tampoco|imposible|denegad~|rechazad~|falso`,
  conditions: `si|una vez|cuando|en cuanto|a menos que|siempre que|en caso de|hasta que|antes de|después de`,
  hedges: `pued~|podr~|~(?:aría|ería|iría)|quizás?|tal vez|requiere~|necesit~|comprobar~|verificar~|revisar~`,
  reports: `pediste|pidió|pides?|solicitaste|solicitó|solicitas?|(?:has|ha) (?:pedido|solicitado|dicho)|dices?|dijiste|mencion~|solicitud de|quieres?`,
  idioms: `no hay (?:ningún )?problema|sin problemas?|no (?:te|se) preocupes?|no puedo (?:creer~|negarme|resistirme)|como (?:lo )?(?:pediste|pidió|solicitaste|solicitó)`,
  quotes: `decir|diré|diga|respond~|escrib~|repetir|la palabra`,
  corrects: `no es (?:correcto|cierto|así)|malentendido|no (?:me )?consta|no puedo confirmar~|^no ,`,
  confirms: `sí|así es|(?:eso )?es (?:correcto|cierto|verdad)|correcto|exacto|efectivamente|tienes? razón|como (?:te |le )?prometi~`,
  smallTalk: `^(?:¡ )?(?:hola|buenos días|buenas tardes)(?: [.!])?$|qué (?:puedes|sabes) hacer|quién eres|en qué (?:me )?puedes ayudar~`,
};
