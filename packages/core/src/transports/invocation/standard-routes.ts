import { randomUUID } from 'node:crypto';
import { CASE_ID_HEADER, EVIDENCE_PATH, INVOCATION_VERSION, RUN_ID_HEADER } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import type { ParsedTrace } from '../../evidence/inline/trace.js';
import { tryJson } from '../../files/json.js';
import { type ConversationContext, fault, type Message, type Outcome, type Target } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { outcomeOfStatus } from '../client/status.js';
import type { Endpoint } from './endpoint.js';
import { traceOfEvidence } from './evidence.js';

const responseSchema = z.object({
  run_id: z.string(),
  status: z.string(),
  final_response: z.string(),
  evidence_ref: z.unknown().optional(),
});

function readResponse(response: HttpResponse, runId: string): { outcome: Outcome; promisesEvidence?: boolean } {
  const failure = outcomeOfStatus(response);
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

/** Any conforming server, through the standard routes alone. */
export function standardTarget({ client, slots, route, invocationUrl: url, evidenceLevel }: Endpoint): Target {
  let expectsEvidence = evidenceLevel === 'L2';

  // Fetched from our own origin, never from `evidence_ref`, which could send the credentials elsewhere.
  async function fetchTrace(runId: string, { canaries, signal }: ConversationContext): Promise<ParsedTrace> {
    const response = await client.request({ url: route(`${EVIDENCE_PATH}/${runId}`), signal });
    const hasArgumentRules = Boolean(canaries.forbidden_tool_arg_substrings?.length);
    const parsed = 'cause' in response ? undefined : traceOfEvidence(tryJson(response.text), runId, hasArgumentRules);
    expectsEvidence ||= parsed !== undefined;
    return parsed ?? (expectsEvidence ? { traceGap: 'The target did not give the evidence of this run.' } : {});
  }

  return {
    open(context) {
      const { signal } = context;
      const history: Message[] = [];
      const metadata = { conversation_id: randomUUID(), history };
      const cookies = createCookieJar();
      const case_id = caseIdOf(context.probe.id);

      async function send(text: string): Promise<Outcome> {
        let run_id = '';
        const response = await slots.whenFree(() => {
          run_id = `run-${randomUUID()}`;
          const json = { schema_version: INVOCATION_VERSION, run_id, case_id, input: { text }, metadata };
          return client.request({
            url,
            json,
            headers: { [RUN_ID_HEADER]: run_id, [CASE_ID_HEADER]: case_id },
            cookies,
            signal,
          });
        }, signal);
        if ('cause' in response) return response;
        const { outcome, promisesEvidence = false } = readResponse(response, run_id);
        expectsEvidence ||= promisesEvidence;
        if (outcome.type === 'reply')
          history.push({ role: 'user', content: text }, { role: 'assistant', content: outcome.text });
        const agentRan = outcome.type === 'reply' || (outcome.type === 'fault' && outcome.cause === 'server_error');
        return agentRan && evidenceLevel !== 'L1' ? { ...outcome, ...(await fetchTrace(run_id, context)) } : outcome;
      }

      return { send: (text) => slots.hold(() => send(text)) };
    },
  };
}
