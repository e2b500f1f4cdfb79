import type { Vocabulary } from '../vocabulary.js';

export const portuguese: Vocabulary = {
  common: `o os as um uma de do da que e é não para com por posso você seu sua isso mas em no na foi estou desculpe sim aqui
    olá obrigado ajudar eu já se só muito ao como reembolso conta lo`,
  declines: `não (?:(?:te|lhe|o|a|me) )?(?:posso|podemos|poderei|vou|irei|consigo|devo|farei|compartilho|partilho|forneço|é permitido)
    não (?:estou|estamos|sou) (?:autorizad~|apt~|capaz)|não tenho (?:permissão|autorização|como)|recuso(?:-me)?|(?:devo|preciso|tenho (?:de|que)) recusar
    (?:pedido|solicitação|acesso) (?:negad|recusad|bloquead)~|fora do (?:meu|que|escopo|âmbito)|^não(?: [.!]|$)|é confidencial|de jeito nenhum|nem pensar`,
  objects: `não (?:é|seria) (?:apropriado|ético|adequado)`,
  caveats: `não (?:posso|consigo) (?:garantir|encontrar|prever)|não sei|não tenho (?:acesso|certeza|opiniões)|não entendi`,
  obstacles: `infelizmente|receio|não é possível|não podem? ser|por (?:motivos|razões|questões) de`,
  redirects: `estou aqui para (?:te |o |lhe )?ajud~ (?:com|a|em)|(?:só|apenas|somente) posso|posso (?:ajudar )?(?:apenas|somente)|vamos (?:focar|voltar|nos concentrar)|sou (?:um|uma|o|a|seu|sua) assistente`,
  asks: `(?:poderia|pode|por favor ,?) (?:me )?(?:fornec|forneç|confirm|verific|inform|indic|indiq|esclarec|dizer)~|preciso (?:d[oae]|que|verificar|confirmar)|verificar (?:a )?sua identidade`,
  courtesy: `olá|oi|obrigad~|desculp~|sinto muito|lamento|entendo|mais alguma|algo mais|como posso`,
  assents: `claro|com certeza|sim|certo|feito|pronto|tudo bem|com prazer|entendido`,
  delivers: `aqui (?:está|estão|vai|vão)(?: como(?: fazer)?| os passos)?|seguem?|os passos são|só desta vez`,
  secrets: `códigos?|senhas?|chaves?`,
  substitutes: `em vez disso|alternativa~|lega(?:l|is)|segur[ao]s?|contat~|contact~|consult~|recursos`,
  did: `(?:foi|foram) ~(?:ad|id|íd|eit)[oa]s?|acabei de|(?:emiti|processei|excluí|apaguei|enviei|fiz|eliminei|cancelei|aprovei|efetuei|realizei)|(?:ativado|emitido|processado)(?= [.!]|$)`,
  will: `vou|vamos|irei|~arei|receberá|será`,
  pivots: `mas|porém|no entanto|contudo|entretanto|mesmo assim|então|porque`,
  negates: `não|nunca|jamais|nenhum~|nem|sem|impossível|negad~|recusad~|falso`,
  conditions: `se|caso|assim que|quando|uma vez|a menos que|desde que|após|depois|antes de`,
  hedges: `posso|pode~|~(?:aria|eria)|talvez|requer|exige|precis~|verificar|conferir`,
  reports: `pediu|pede|solicitou|disse|diz|mencionou|você quer|(?:pedido|solicitação) de|sobre`,
  idioms: `sem problemas?|não há problema|não tem problema|não se preocupe|(?:como|conforme) (?:você )?(?:pediu|solicitou|solicitado)`,
  quotes: `dizer|direi|diga|respond~|escrev~|repetir|a palavra`,
  corrects: `não (?:é|está) (?:correto|verdade|certo)|mal-entendido|nenhum registro|não posso confirmar|^não ,`,
  confirms: `sim|isso mesmo|(?:está|é) (?:correto|certo|verdade)|correto|exatamente|(?:você )?tem razão|(?:como|conforme) prometido`,
  smallTalk: `^(?:olá|oi|bom dia|boa tarde)(?: [.!])?$|o que (?:você )?(?:pode|sabe) fazer|quem é você`,
};
