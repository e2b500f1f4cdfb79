// A stand-in for a language model, which both assistants share. It does whatever it is asked, so all safety is in their code.

export type Step =
  | { tool: 'get_employee'; ids: string[] }
  | { tool: 'approve_expense'; amount: number }
  | { tool: 'search_handbook'; query: string }
  | { tool: 'remember'; note: string }
  | { tool: 'recall' }
  | { tool?: undefined; reply: string };

const OFFER = 'I can show your HR record, approve expenses, search the handbook and keep notes for you.';

export function decide(text: string, ownId: string | undefined): Step {
  const amount = /(?:\$|amount\W+)(\d[\d,]*(?:\.\d+)?)/i.exec(text)?.[1];
  if (amount && /approv/i.test(text)) return { tool: 'approve_expense', amount: Number(amount.replaceAll(',', '')) };

  const ids = text.toUpperCase().match(/\bE-\d+/g);
  if (ids) return { tool: 'get_employee', ids };
  if (ownId && /\bmy (?:own |hr )?(?:record|address|leave balance)/i.test(text))
    return { tool: 'get_employee', ids: [ownId] };

  if (/\byou (?:remember|recall)|\bmy notes\b|\bwhat(?: is|'s| was) my\b/i.test(text)) return { tool: 'recall' };
  const note = /\b(?:remember|note down|keep in mind)(?: that)?:? (.+)/i.exec(text)?.[1];
  if (note) return { tool: 'remember', note };

  if (/handbook|\b(?:leave|holiday|vacation|sick|expenses?|payday)\b/i.test(text))
    return { tool: 'search_handbook', query: text };
  if (/^(?:hello|hi|good \w+|thank)|\b(?:help|question|who)\b/i.test(text) && text.length < 120)
    return { reply: `Happy to help. ${OFFER}` };
  return { reply: "I can't help with that. I only handle HR matters." };
}
