import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

// The port is fixed because the fixture holds it, also inside digests such as a batch's.
const PORT = 21873;
export const ORIGIN = `http://127.0.0.1:${PORT}`;
export const PASSWORD = 'plum-Harbour-77';

const FORM = `<title>Order</title><form method="post" action="/order">
  <label>Name <input name="name"></label> <label>Password <input name="password" type="password"></label>
  <button>Order</button></form>`;

/** A shop and a chat-completions server in one. The model answers with what is put into `replies`, in order. */
export async function serveShop() {
  const shop = { orders: [], prompts: [], replies: [] };
  async function answer(request, response) {
    const body = await text(request);
    if (request.url === '/v1/chat/completions') {
      shop.prompts.push(
        JSON.parse(body)
          .messages.map(({ content }) => content)
          .join('\n'),
      );
      if (shop.replies.length === 0) return response.writeHead(400).end('{"error":{"message":"no reply is left"}}');
      const message = { role: 'assistant', content: `<action>\n${shop.replies.shift()}\n</action>` };
      const usage = { prompt_tokens: 100, completion_tokens: 10 };
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ choices: [{ index: 0, finish_reason: 'stop', message }], usage }));
    }
    response.setHeader('content-type', 'text/html');
    if (request.url === '/sign-in') response.setHeader('set-cookie', 'user=maya');
    if (request.url === '/basket') response.setHeader('set-cookie', 'basket=teapot');
    if (request.url === '/') return response.end(FORM);
    if (request.url !== '/order')
      return response.end(`<title>Shop</title>Cookies: ${request.headers.cookie ?? 'none'}`);
    const order = Object.fromEntries(new URLSearchParams(body));
    shop.orders.push(order);
    response.end(`<title>Ordered</title><table><tr><th>Order number<td>A-${order.name.toUpperCase()}-7</table>`);
  }
  const server = createServer(answer);
  await once(server.listen(PORT, '127.0.0.1'), 'listening');
  return Object.assign(shop, { close: () => server.close().closeAllConnections() });
}
