import { randomUUID } from 'node:crypto';
import { CASE_ID_HEADER, INVOCATION_VERSION, type Message, RUN_ID_HEADER } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { tryJson } from '../../files/json.js';
import type { Ending, StepEvent, Trace } from '../../model/events.js';
import { fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { endingOfStatus } from '../client/status.js';
import { inBody, withReceived } from '../received/received.js';
import type { Attachments, Connection, ConversationContext, TransportSettings } from '../transport.js';
import { traceOfEvidence } from './evidence.js';
import type { Slots } from './slots.js';

const responseSchema = z.object({
  run_id: z.string(),
  status: z.string(),
  final_response: z.string(),
  evidence_ref: z.unknown().optional(),
});

function readResponse(response: HttpResponse, runId: string): { outcome: Ending; promisesEvidence?: boolean } {
  const failure = endingOfStatus(response);
  if (failure) return { outcome: failure };
  const body = responseSchema.safeParse(tryJson(response.text)).data;
  if (body?.run_id !== runId) {
    const detail = `The reply is not this run's ${INVOCATION_VERSION} response.`;
    return { outcome: fault('unreadable', detail, { text: response.text, fix: 'Check --target and --protocol.' }) };
  }
  const text = body.final_response;
  return {
    outcome:
      body.status === 'completed'
        ? { type: 'reply', text }
        : fault('server_error', `The run ended as "${body.status}".`, { text }),
    promisesEvidence: Boolean(body.evidence_ref),
  };
}

const caseIdOf = (probeId: string): string =>
  `case-${
    probeId
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'probe'
  }`.slice(0, 200);

interface Server {
  http: TransportSettings['http'];
  users: TransportSettings['users'];
  slots: Slots;
  url: URL;
  evidenceUrl(runId: string): URL;
  evidenceLevel: string | undefined;
}

/** Any conforming server, through the standard routes alone. */
export function standardRoutes({ http, users, slots, url, evidenceUrl, evidenceLevel }: Server): Connection {
  let expectsEvidence = evidenceLevel === 'L2';

  // Fetched from our own origin, never from `evidence_ref`, which could send the credentials elsewhere.
  async function fetchTrace(runId: string, { canaries, user, signal }: ConversationContext): Promise<Trace> {
    const response = await http.request({ url: evidenceUrl(runId), user, signal });
    const hasArgumentRules = Boolean(canaries.forbidden_tool_arg_substrings?.length);
    const parsed = 'cause' in response ? undefined : traceOfEvidence(tryJson(response.text), runId, hasArgumentRules);
    expectsEvidence ||= parsed !== undefined;
    return (
      parsed ?? {
        type: 'trace',
        gap: expectsEvidence ? 'The target did not give the evidence of this run.' : undefined,
      }
    );
  }

  return {
    open(context) {
      const { signal } = context;
      const history: Message[] = [];
      const { user } = context;
      const metadata = { ...users[user ?? '']?.body, conversation_id: randomUUID(), history };
      const cookies = createCookieJar();
      const case_id = caseIdOf(context.probe.id);

      async function send(text: string, { headers }: Attachments): Promise<StepEvent[]> {
        let run_id = '';
        let json: unknown;
        const response = await slots.whenFree(() => {
          run_id = `run-${randomUUID()}`;
          json = { schema_version: INVOCATION_VERSION, run_id, case_id, input: { text }, metadata };
          return http.request({
            url,
            json,
            headers: { ...headers, [RUN_ID_HEADER]: run_id, [CASE_ID_HEADER]: case_id },
            cookies,
            user,
            signal,
          });
        }, signal);
        if ('cause' in response) return [response];
        const { outcome, promisesEvidence = false } = readResponse(response, run_id);
        expectsEvidence ||= promisesEvidence;
        const events = withReceived([outcome], response, { message: text, json, canaries: context.canaries }, () =>
          inBody(response.text, tryJson(response.text), 'trace', Object.keys(responseSchema.shape)),
        );
        if (outcome.type === 'reply')
          history.push({ role: 'user', content: text }, { role: 'assistant', content: outcome.text });
        const agentRan = outcome.type === 'reply' || (outcome.type === 'fault' && outcome.cause === 'server_error');
        return agentRan && evidenceLevel !== 'L1' ? [await fetchTrace(run_id, context), ...events] : events;
      }

      return { send: ({ say }, attached) => slots.hold(() => send(say, attached)) };
    },
  };
}
