import { expect, it } from 'vitest';
import { findingOf, openDashboard, reportOf, reportWith, resultOf, send, serve, until } from '../dashboard.fixture.js';
import { openStore } from '../store/store.fixture.js';
import { addressFor, formatFor } from './formats.js';
import { harmless } from './names.js';
import { createWebhooks } from './webhook.js';

it.each([
  ['https://hooks.slack.com/services/T0/B0/x', 'Slack'],
  ['https://hooks.slack.com/workflows/T0/A0/1/x', 'Slack'],
  ['https://chat.example/hooks/x', 'Slack'],
  ['https://notdiscord.com/hook', 'Slack'],
  ['https://discord.com/api/webhooks/1/x/slack', 'Slack'],
  ['https://discord.com/api/webhooks/1/x?thread_id=2', 'Discord'],
  ['https://ptb.discordapp.com/api/v10/webhooks/1/x', 'Discord'],
  ['https://relay.example/api/webhooks/1/x', 'Discord'],
  ['https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/c/d', 'Teams'],
  ['https://prod-1.westus.logic.azure.com:443/workflows/a/triggers/manual/paths/invoke?sig=x', 'Teams'],
  ['https://a.1.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/a', 'Teams'],
  ['https://relay.example/workflows/a/triggers/manual/paths/invoke', 'Teams'],
])('knows %s as %s', (address, format) => expect(formatFor(new URL(address), undefined)).toBe(format));

it('asks Discord to confirm, and changes no other address', () => {
  expect(addressFor('https://discord.com/api/webhooks/1/x?thread_id=2').search).toBe('?thread_id=2&wait=true');
  expect(addressFor('https://relay.example/x?sp=%2Fa').search).toBe('?sp=%2Fa');
});

it.each([
  'ग्राहक सहायता क्\u200dष',
  'ผู้ช่วย\u200bลูกค้า',
  'پشتیبانی می\u200cخواهم',
  '「サポート」、客服（二）。\u3000・',
  '👩🏽‍💻 ❤️ #️⃣ 🇮🇳 🏴󠁧󠁢󠁳󠁣󠁴󠁿',
  "Ana's bot (EU), v2.1",
])('keeps the name %s whole', (name) => expect(harmless(name)).toBe(`\`${name}\``));

it('cuts a long name between graphemes, and lets none mention, link or format', () => {
  expect(harmless(`a${'👩🏽‍💻'.repeat(90)}`)).toMatch(/^`a(👩🏽‍💻)+…`$/u);
  const hostile =
    '`*a* ~b~ ||c|| <at>d</at> @here [e](https://f.example) www.g.com {{DATE(1)}} :h: &lt; \u202e\ud800\n#i';
  expect(harmless(hostile).slice(1, -1)).not.toMatch(/[`*~|<>@[\]:/{}&#\n\u202e\ud800]|\.\w\w/);
});

async function dashboardWith(path, answer, form = {}) {
  const hook = await serve(answer);
  const dashboard = await openDashboard({ publicUrl: 'https://gauntlet.example' });
  const agent = await dashboard.addAgent({ target: hook.url, webhook: hook.origin + path, ...form });
  const test = async () => dashboard.text((await dashboard.post(`${agent}/test-alert`)).headers.get('location'));
  const alertOf = async (report) => {
    await dashboard.upload(report, '?agent=Store');
    return (await until(() => hook.requests[0])).body;
  };
  return { hook, dashboard, agent, test, alertOf };
}

it('sends Teams an Adaptive Card that links to the finding', async () => {
  const { alertOf } = await dashboardWith('/webhookb2/a/IncomingWebhook/b', () => '1');
  const body = await alertOf(reportWith({ a_b_c: 'F' }));
  expect(body).toMatchObject({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: { type: 'AdaptiveCard' } }],
  });
  expect(body.attachments[0].content.body.at(-1).inlines).toMatchObject([
    { type: 'TextRun', text: expect.stringContaining('“a_b_c”') },
    { selectAction: { url: 'https://gauntlet.example/runs/1?probe=a_b_c' } },
  ]);
});

it('sends the chosen format, and keeps within the limit of Discord', async () => {
  const { alertOf } = await dashboardWith('/relay', (_, response) => send(response, 204, ''), {
    webhookFormat: 'Discord',
  });
  const results = Array.from({ length: 30 }, (_, index) =>
    resultOf(`${index}${'x'.repeat(300)}`, { findings: [findingOf('HIGH', { subject: `${index % 9}` })] }),
  );
  const { content, allowed_mentions } = await alertOf(reportOf(results));
  expect(content).toMatch(/^Gauntlet: `Store` has new failures, from 9 problems.*\/runs\/1$/s);
  expect(content.length).toBeLessThanOrEqual(2000);
  expect(allowed_mentions).toEqual({ parse: [] });
});

it('sends an alert that the first release stored, in the format of its webhook', async () => {
  const [hook, store] = [await serve(() => 'ok'), openStore()];
  const secrets = { webhook: `${hook.origin}/api/webhooks/1/x` };
  const id = store.agents.add({ name: 'Store', label: '', settings: {}, secrets, next_run_at: null });
  store.query('INSERT INTO unsent_alerts VALUES (NULL, ?, 1, ?, ?)', id, '`Store` has 1 new failure: `a`', Date.now());
  const { sendAlerts, settled } = createWebhooks(store, undefined);
  sendAlerts();
  await settled();
  expect(hook.requests).toMatchObject([{ body: { content: 'Gauntlet: `Store` has 1 new failure: `a`' } }]);
});

it('shows how a test alert went, and leaves a waiting alert as it is', async () => {
  let answer = [404, ''];
  const { hook, dashboard, agent, test, alertOf } = await dashboardWith('/webhookb2/secret-path', (_, response) =>
    send(response, ...answer),
  );
  await alertOf(reportWith({ a: 'F' }));
  await until(async () => (await dashboard.text(agent)).includes('An alert was not delivered'));
  answer = [200, 'Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 413'];
  expect(await test()).toMatch(/test alert.*Teams.*not delivered.*HTTP 413/);
  answer = [202, ''];
  const page = await test();
  expect(page).toMatch(/was sent.*An alert was not delivered/s);
  expect(page).not.toContain('secret-path');
  expect(hook.requests.map(({ body }) => JSON.stringify(body).includes('test alert'))).toEqual([false, true, true]);
  hook.close();
  expect(await test()).toContain('could not be reached');
});
