import { Hono } from 'hono';
import { sendTestAlert } from '../alerts/webhook.js';
import { found, type Services } from './services.js';

export const alertRoutes = ({ agents }: Services, publicUrl: string | undefined): Hono =>
  new Hono().post('/agents/:id/test-alert', async (context) => {
    const agent = found(context.req.param('id'), agents.get);
    if (!agent.secrets.webhook) return context.redirect(`/agents/${agent.id}/edit`, 303);
    return context.redirect(`/agents/${agent.id}?test-alert=${await sendTestAlert(agent, publicUrl)}`, 303);
  });
