import { createUIMessageStream, pipeUIMessageStreamToResponse } from 'ai';
import { describeTransport, overJson } from '../every-transport.fixture.js';

describeTransport(
  'ai-sdk',
  overJson({
    options: { protocol: 'ai-sdk' },
    read: ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ parts }) => parts[0].text),
    write(delta, _, response) {
      const execute = ({ writer }) => {
        for (const chunk of [{ type: 'text-start' }, { type: 'text-delta', delta }, { type: 'text-end' }])
          writer.write({ id: 't', ...chunk });
      };
      pipeUIMessageStreamToResponse({ response, stream: createUIMessageStream({ execute }) });
    },
  }),
);
