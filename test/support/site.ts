import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves `routes` on loopback: a path maps to HTML, or to a handler `(request, response, url)` that may return HTML. */
export async function serveSite(routes, wantedPort = 0) {
  const hits = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    if (url.pathname === '/favicon.ico') return response.writeHead(204).end();
    hits.push(request.url);
    const route = routes[url.pathname] ?? routes['*'];
    if (route === undefined) return response.writeHead(404).end('not found');
    const html = typeof route === 'function' ? await route(request, response, url) : route;
    if (typeof html === 'string') response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html);
  });
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    origin: `http://127.0.0.1:${port}`,
    /** The same server under another site's name. */
    otherOrigin: `http://localhost:${port}`,
    hits,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
