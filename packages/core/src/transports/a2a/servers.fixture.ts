import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import * as current from '@a2a-js/sdk/server';
import * as currentRoutes from '@a2a-js/sdk/server/express';
import * as old from 'a2a-sdk-v03/server';
import * as oldRoutes from 'a2a-sdk-v03/server/express';
import express from 'express';
import { onTestFinished } from 'vitest';

const ABOUT = { name: 'Shop', version: '1', defaultInputModes: ['text'], defaultOutputModes: ['text'], skills: [] };

const VERSIONS = {
  '1.0': {
    sdk: { ...current, ...currentRoutes },
    card: (card, url, protocolBinding) =>
      AgentCard.fromJSON({ ...card, supportedInterfaces: [{ url, protocolBinding, protocolVersion: '1.0' }] }),
    heard: ({ parts }) => parts[0].content.value,
    role: 'ROLE_AGENT',
    state: (name) => `TASK_STATE_${name.toUpperCase().replace('-', '_')}`,
    part: (part) => part,
    event: (kind, event) =>
      ({
        message: () => current.AgentEvent.message(Message.fromJSON(event)),
        task: () => current.AgentEvent.task(Task.fromJSON(event)),
        'status-update': () => current.AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(event)),
        'artifact-update': () => current.AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)),
      })[kind](),
  },
  0.3: {
    sdk: { ...old, ...oldRoutes },
    card: (card, url, preferredTransport) => ({ ...card, url, preferredTransport, protocolVersion: '0.3.0' }),
    heard: ({ parts }) => parts[0].text,
    role: 'agent',
    state: (name) => name,
    part: ({ raw, ...part }) =>
      raw ? { kind: 'file', file: { bytes: raw } } : { kind: part.data ? 'data' : 'text', ...part },
    event: (kind, event) => ({ kind, ...event }),
  },
};

/** What an agent can publish, in the same words for either version. */
function turnOf(version, { userMessage, taskId, contextId, task }, bus) {
  const ids = { taskId, contextId };
  const publish = (kind, event) => bus.publish(version.event(kind, event));
  const partOf = (part) => version.part(typeof part === 'string' ? { text: part } : part);
  const message = (part) => ({ kind: 'message', messageId: randomUUID(), role: version.role, parts: [partOf(part)] });
  const status = (state, part) => ({
    state: version.state(state),
    message: part && message(part),
    timestamp: new Date().toISOString(),
  });
  let hasTask = false;
  function inTask(kind, event) {
    if (!hasTask) publish('task', { id: taskId, contextId, status: status('submitted'), history: [] });
    hasTask = true;
    publish(kind, { ...ids, ...event });
  }
  return {
    ...ids,
    text: version.heard(userMessage),
    continues: Boolean(task),
    say: (part) => publish('message', message(part)),
    status: (state, part) => inTask('status-update', { status: status(state, part), final: state !== 'working' }),
    artifact: (artifactId, part, append = false) =>
      inTask('artifact-update', { artifact: { artifactId, parts: [partOf(part)] }, append }),
  };
}

/** An agent behind the official server. `before` is middleware, and `polled` makes the server answer at once. */
export async function serveA2a(act, { version: name = '1.0', streaming = false, binding = 'JSONRPC', ...more } = {}) {
  const { polled, before, cardUrl, hasCard = true, description = 'Helps with orders.' } = more;
  const version = VERSIONS[name];
  const { sdk } = version;
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const card = version.card(
    { ...ABOUT, description, capabilities: { streaming } },
    cardUrl ?? `${origin}/a2a`,
    binding,
  );
  const requestHandler = new sdk.DefaultRequestHandler(card, new sdk.InMemoryTaskStore(), {
    async execute(context, bus) {
      await act(turnOf(version, context, bus));
      bus.finished();
    },
    cancelTask: async () => {},
  });
  const requests = [];
  if (hasCard) app.use('/.well-known/agent-card.json', sdk.agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/a2a', express.json(), (request, response, next) => {
    requests.push({ body: request.body, headers: request.headers });
    const params = request.body?.params ?? request.body;
    if (polled && params?.message) params.configuration = { blocking: false, returnImmediately: true };
    return before ? before(params, response, next) : next();
  });
  const handler = binding === 'JSONRPC' ? sdk.jsonRpcHandler : sdk.restHandler;
  app.use('/a2a', handler({ requestHandler, userBuilder: sdk.UserBuilder.noAuthentication }));
  return { origin, requests };
}
