// A loopback proxy that gives each new browser context a session of its own, and can break one request.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { signIn } from '../apps/lib/proxy.mjs';

const KINDS = ['500 before', '500 after', 'sign-out', 'slow', 'drop before', 'drop after', 'cut short'];
/** The job's own send, the page after it, or one of the pages before it. */
const PLACES = ['send', 'send', 'send', 'next', 1, 2];
const SLOWEST_MS = 7000;
const ASSETS = ['script', 'style', 'image', 'font'];
/** Every row's browser context asks for them anew, which would be most of the apps' work. */
const assets = new Map();

/** The fault that a seed stands for. Kinds take turns, so that even a few seeds meet them all. */
export function faultOf(seed, { staysOnPage = false }) {
  const random = (salt) => (Math.imul(Math.imul(seed + 1, 2654435761) >>> 7, 40503 + salt * 2) >>> 8) / 2 ** 24;
  const place = PLACES[Math.floor(random(1) * PLACES.length)];
  const at = place === 'next' && staysOnPage ? 'send' : place;
  return { kind: KINDS[seed % KINDS.length], at, ms: Math.round(random(2) * SLOWEST_MS) };
}

/** It keeps connections alive, as a real one does, so a browser that sends a dropped request again is caught. */
export async function startFaultProxy(appOrigin, login) {
  let row = { handed: [] };
  const isHit = (incoming, isSend) => {
    const { fault } = row;
    const isPage = incoming.headers['sec-fetch-dest'] === 'document';
    if (isSend) return fault?.at === 'send';
    return isPage && (row.hasSent ? fault?.at === 'next' : fault?.at === row.pages++);
  };

  async function serve(incoming, outgoing) {
    const own = row;
    const address = appOrigin + incoming.url;
    const asset = assets.get(address);
    if (asset) return outgoing.writeHead(200, asset.headers).end(asset.content);
    const body = await buffer(incoming);
    const isSend = incoming.method === 'POST' && own.mark !== undefined && body.includes(own.mark);
    const kind = isHit(incoming, isSend) && !own.wasHit ? own.fault.kind : undefined;
    own.wasHit ||= kind !== undefined;
    own.hasSent ||= isSend;
    own.isSignedOut ||= kind === 'sign-out';
    const fail = () => outgoing.writeHead(500, { 'content-type': 'text/html' }).end('<h1>Internal Server Error</h1>');
    if (isSend) own.sends++;
    if (kind === '500 before') return fail();
    if (kind === 'drop before') return incoming.socket.destroy();

    const handed = own.handed.splice(0);
    const { connection: _connection, cookie, ...headers } = incoming.headers;
    const cookies = handed.length > 0 ? handed.map((line) => line.split(';')[0]).join('; ') : cookie;
    // What guards against forgery outlives a session, so the app gets as far as asking who this is.
    const kept = own.isSignedOut
      ? cookies
          ?.split('; ')
          .filter((one) => /csrf/i.test(one))
          .join('; ')
      : cookies;
    const forwarded = request(address, {
      method: incoming.method,
      headers: { ...headers, ...(kept && { cookie: kept }) },
      agent: false,
    });
    const [reply] = await once(forwarded.end(body), 'response');
    const content = await buffer(reply);
    if (kind === '500 after') return fail();
    if (kind === 'drop after') return incoming.socket.destroy();
    if (kind === 'slow') await sleep(own.fault.ms);
    const { connection: _, 'transfer-encoding': __, 'set-cookie': set = [], ...others } = reply.headers;
    if (reply.statusCode === 200 && ASSETS.includes(headers['sec-fetch-dest']))
      assets.set(address, { headers: others, content });
    const length = content.length + (kind === 'cut short' ? 1 : 0);
    outgoing.writeHead(reply.statusCode, { ...others, 'content-length': length, 'set-cookie': [...handed, ...set] });
    if (kind === 'cut short') outgoing.write(content.subarray(0, content.length / 2), () => incoming.socket.end());
    else outgoing.end(content);
  }

  const server = createServer((incoming, outgoing) => serve(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    /** Signs the next visitor in. Gives what is noted of its requests: `sends` and `wasHit`. */
    async begin(mark, fault) {
      row = { handed: [] };
      row = { handed: await signIn(origin, login), mark, fault, pages: 0, sends: 0, wasHit: false };
      return row;
    },
    stop() {
      assets.clear();
      return new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
  };
}
