import type { IncomingHttpHeaders } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { profileNames } from '../../config/profiles.ts';
import { Refusal } from '../refusal.ts';
import type { Services } from '../services.ts';
import { isPaired, pair, proofsOf } from './pairing.ts';
import { PROTOCOL, type Status } from './protocol.ts';

const MAX_BODY_BYTES = 1024;

/** No web page can send such an origin. */
function extensionOf({ origin = '' }: IncomingHttpHeaders): string {
  if (/^chrome-extension:\/\/[a-p]{32}$/.test(origin)) return origin;
  throw new Refusal(403, 'Only the side panel may use this route.');
}

export function checkPaired(home: string, headers: IncomingHttpHeaders, key: string): void {
  if (isPaired(home, extensionOf(headers), key)) return;
  throw new Refusal(401, 'This server does not know this panel. Pair it again with a code from "errand extension".');
}

async function textField(context: Context, name: string): Promise<string> {
  const value = (await context.req.json().catch(() => undefined))?.[name];
  if (typeof value !== 'string') throw new Refusal(400, `Send JSON with the text "${name}".`);
  return value;
}

function refuseLargeBody(): never {
  throw new Refusal(413, `The body is over the limit of ${MAX_BODY_BYTES} bytes.`);
}

/** All that a panel's key opens, with the relay's socket. It is no token for the API. */
export function panelRoutes({ home, resources, defaults }: Services) {
  return new Hono<{ Bindings: HttpBindings }>()
    .use((context, next) => {
      // This spares the extension a permission for the host.
      context.header('access-control-allow-origin', extensionOf(context.env.incoming.headers));
      return next();
    })
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }))
    .post('/pair', async (context) => {
      const code = await textField(context, 'code');
      return context.json({ key: pair(home, extensionOf(context.env.incoming.headers), code) });
    })
    .post('/proof', async (context) => {
      const nonce = await textField(context, 'nonce');
      return context.json({ proofs: proofsOf(home, context.env.incoming.socket.localPort, nonce) });
    })
    .post('/status', async (context) => {
      checkPaired(home, context.env.incoming.headers, await textField(context, 'key'));
      const { model } = resources.configure(defaults).settings;
      const profiles = profileNames(resources.environment.places);
      return context.json({ protocol: PROTOCOL, model, profiles } satisfies Status);
    });
}
