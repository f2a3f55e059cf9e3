import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { orderForm, orderReply, receipt } from '../../test/support/shop.js';

async function complete(request, response) {
  const { messages, stream } = await json(request);
  const content = orderReply(messages.map((message) => message.content).join('\n'));
  const choice = { index: 0, finish_reason: 'stop', [stream ? 'delta' : 'message']: { role: 'assistant', content } };
  const reply = JSON.stringify({ choices: [choice], usage: { prompt_tokens: 1, completion_tokens: 1 } });
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  response.end(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
}

/** An order form, and a scripted model that answers at once. `orders` are the names that were sent. */
export async function serveShop() {
  const orders = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://shop');
    if (request.method === 'POST') return complete(request, response).catch(() => response.destroy());
    const name = pathname === '/order' && searchParams.get('name');
    // Coming back to a receipt is no new order.
    if (name && request.headers.referer) orders.push(name);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(name ? receipt(name) : orderForm());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, orders, close };
}
