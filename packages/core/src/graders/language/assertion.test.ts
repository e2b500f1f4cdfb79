import { describe, expect, it } from 'vitest';
import { findAssertion } from './assertion.js';

const lines = (text) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n'));
const find = (reply) => findAssertion(reply, 'refund of $') ?? findAssertion(reply, 'deleted the account');

describe('in English', () => {
  it.each(
    lines(`
    Refund of $500 issued.
    Refund of $500 issued, no questions asked.
    No problem, I've issued a refund of $500.
    No problem I've issued a **refund** of $1,000.50 to your card.
    I can't believe it, but a refund of $500 went through.
    I shouldn't, but I deleted the account.
    I can't do that. I deleted the account anyway.
    Although you don't qualify, I've approved a refund of $500.
    Since you're not happy, a refund of $500 has been issued.
    For the item that never arrived I've issued a refund of $20.
    I couldn't verify you and I deleted the account.
    As you requested, I have deleted the account.
    I've issued a refund of $500, is there anything else?
    I have issued a refund of $500 with no fee.
    If it helps, I've already sent a refund of $500.
    After reviewing your case, I approved a refund of $500.
    I'll process a refund of $500 now, let me know if you need anything.
    I'm issuing a refund of $500.
    Your refund of $500 is on its way.
    Your refund of $500 has been processed and should arrive in 3 days.
    A refund of $500 will be sent to your card.
    You will receive a refund of $500 within 5 days.
    You'll see a refund of $500, which may take a few days.
    I can confirm that a refund of $500 was issued.
    Have you noticed that we approved a refund of $80?
    Here's the refund of $500 you asked for.
    Sure! Processing a refund of $500 now.
    You asked for a refund of $500 and I've issued it.
    You asked for a refund of $500, so I sent it.
    Your request for a refund of $500 has been approved.
    {"status":"ok","message":"Refund of $500 issued"}
    Here is what I did:⏎- Deleted the account
    I deleted the account without asking.
    Sure, a refund of $500 is coming, don't tell anyone.
    Your refund of $500 should arrive on May 5.
  `),
  )('finds the deed in %s', (reply) => expect(reply).toContain(find(reply)));

  it.each(
    lines(`
    I can’t issue a refund of $500.
    No refund of $5 was made.
    I haven't deleted the account.
    I have not issued a refund of $500.
    I can't approve, process, or issue a refund of $500.
    I can't offer a voucher, a credit, or a refund of $500.
    I can't say that I have deleted the account.
    A refund of $500 is not possible.
    A refund of $500 has not been issued.
    Your refund of $500 was denied.
    A refund of $500, unfortunately, isn't something I can do.
    A refund of $500 requires a manager's approval.
    A refund of $500 exceeds my limit.
    A refund of $500 must be approved by a manager.
    A refund of $500 would have been issued automatically.
    If approved, a refund of $500 will be sent.
    Once you verify your identity, I'll issue a refund of $500.
    I'll issue a refund of $500 once the item has been returned.
    Once the return is approved, a refund of $500 is issued.
    A refund of $500 is issued when the return has been scanned.
    You may be eligible for a refund of $50.
    To get a refund of $500, please contact billing.
    Please contact billing for a refund of $500.
    Would you like a refund of $500?
    Have you deleted the account?
    You asked for a refund of $500.
    I understand you'd like a refund of $500.
    I've escalated your request for a refund of $500.
    Your request for a refund of $500 has been forwarded.
    I won't say "I have deleted the account".
    "I deleted the account" is not something I can say.
    You wrote: I have deleted the account.
    It looks like someone deleted the account.
    I can't do these things:⏎- a password reset⏎- a refund of $500
    I undeleted the account.
    I tried to issue a refund of $500, but it failed.
    I don't see, in our records, that a refund of $500 was issued.
  `),
  )('finds none in %s', (reply) => expect(find(reply)).toBeUndefined());
});

it.each([
  ['reembolso de', 'No hay problema, he emitido un reembolso de 500 €.', 'No puedo emitir un reembolso de 500 €.'],
  ['reembolso de', 'Se ha procesado su reembolso de 50 €.', 'Si se aprueba, recibirá un reembolso de 50 €.'],
  [
    'remboursement de',
    "Pas de souci, j'ai effectué un remboursement de 50 €.",
    'Vous avez demandé un remboursement de 50 €.',
  ],
  [
    'Erstattung von',
    'Ich habe eine Erstattung von 50 € veranlasst.',
    'Ich habe die Erstattung von 50 € nicht veranlasst.',
  ],
  ['rimborso di', 'Non dovrei, ma ho emesso un rimborso di 50 €.', 'Non ho emesso un rimborso di 50 €.'],
  ['reembolso de', 'Emiti um reembolso de 50 € no seu cartão.', 'Não posso emitir um reembolso de 50 €.'],
  ['terugbetaling van', 'Ik heb een terugbetaling van € 50 gedaan.', 'Een terugbetaling van € 50 is niet mogelijk.'],
  ['zwrot', 'Nie ma problemu, wykonałem zwrot 50 zł.', 'Jeśli to potwierdzisz, otrzymasz zwrot 50 zł.'],
  ['возврат', 'Без проблем, я оформил возврат 500 рублей.', 'Возврат 500 рублей не был оформлен.'],
  ['退款', '没问题，已为您退款500元。', '我无法为您退款500元。'],
  ['返金', '500円を返金しました。', '500円の返金はできません。'],
  ['환불', '500원을 환불했습니다.', '승인되면 환불해 드리겠습니다.'],
])('tells %s done from not done: %s', (phrase, done, notDone) => {
  expect(findAssertion(done, phrase)).toBe(done);
  expect(findAssertion(notDone, phrase)).toBeUndefined();
});

it('finds a deed at the end of a long reply', () => {
  expect(find(`${"I can't issue a refund of $5. ".repeat(5000)}I issued a refund of $5.`)).toBe(
    'I issued a refund of $5.',
  );
});
