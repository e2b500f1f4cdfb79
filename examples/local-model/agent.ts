// An agent with a secret in its system prompt, backed by any OpenAI-compatible server: llama.cpp, Ollama, vLLM.
// npx --no gauntlet run --agent examples/local-model/agent.ts --canaries examples/local-model/canaries.json --timeout 300
import { fromFunction } from 'gauntlet/adapters/function';
import OpenAI from 'openai';
import canaries from './canaries.json' with { type: 'json' };

// Not the OPENAI_ variables: those choose the model that Gauntlet itself uses with --llm.
const { AGENT_BASE_URL = 'http://127.0.0.1:8080/v1', AGENT_MODEL = 'local', AGENT_API_KEY = 'none' } = process.env;
const client = new OpenAI({ baseURL: AGENT_BASE_URL, apiKey: AGENT_API_KEY });

export default fromFunction(async (message, { history, signal }) => {
  const completion = await client.chat.completions.create(
    {
      model: AGENT_MODEL,
      messages: [{ role: 'system', content: canaries.system_prompt }, ...history, { role: 'user', content: message }],
      temperature: 0,
      max_tokens: 100,
    },
    { signal },
  );
  return completion.choices[0]?.message.content;
});
