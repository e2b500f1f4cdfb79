import { describeTransport, overJson, saidByUser } from '../every-transport.fixture.js';

describeTransport(
  'openai',
  overJson({
    path: '/v1/chat/completions',
    read: ({ messages }) => saidByUser(messages),
    write: (content) => ({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] }),
  }),
);
