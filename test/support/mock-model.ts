import { json } from 'node:stream/consumers';
import { serveSite } from './site.ts';

/**
 * A chat-completions server. `script` is a list of replies or a function `(prompt, index, body)`, where `prompt` is
 * all the messages' text. A reply is text, `{ text, finish }`, or a refusal: `{ status, headers }`.
 * `args` are the flags that select this model.
 */
export async function mockModel(script) {
  const requests = [];
  const prompts = [];
  const site = await serveSite({
    async '/v1/chat/completions'(request, response) {
      const body = await json(request);
      const textOf = ({ content }) =>
        typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n');
      const prompt = body.messages.map(textOf).join('\n');
      const index = requests.push(body) - 1;
      prompts.push(prompt);
      const entry = typeof script === 'function' ? script : script[index];
      const reply = typeof entry === 'function' ? await entry(prompt, index, body) : entry;
      if (reply === undefined) return response.writeHead(400).end('{"error":{"message":"the script has run out"}}');
      if (reply.status) return response.writeHead(reply.status, reply.headers).end('{"error":{"message":"slow down"}}');
      const { text, finish = 'stop' } = typeof reply === 'string' ? { text: reply } : reply;
      const usage = { prompt_tokens: Math.ceil(prompt.length / 4), completion_tokens: Math.ceil(text.length / 4) };
      const content = { role: 'assistant', content: text };
      const choice = { index: 0, finish_reason: finish, [body.stream ? 'delta' : 'message']: content };
      const payload = JSON.stringify({ id: 'mock', model: body.model, choices: [choice], usage });
      response.writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' });
      response.end(body.stream ? `data: ${payload}\n\ndata: [DONE]\n\n` : payload);
    },
  });
  const baseUrl = `${site.origin}/v1`;
  return { baseUrl, args: ['--model', 'compatible:mock', '--base-url', baseUrl], requests, prompts, close: site.close };
}

export const action = (...calls) => `<action>\n${calls.join('\n')}\n</action>`;
