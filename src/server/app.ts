import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { ROUTES } from './api.ts';
import { checkHost, checkOrigin, checkToken } from './guards.ts';
import { openApiDocument } from './openapi.ts';
import { panelRoutes } from './panel/routes.ts';
import { refusalOf } from './refusal.ts';
import { type Routes, readInput, splitKey } from './route.ts';
import type { RouteServices } from './route-services.ts';
import { studioFile } from './studio-files.ts';

const HEADERS = {
  // The editor writes its styles into the page. Scripts come only from files.
  'content-security-policy':
    "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

export function createApp(services: RouteServices, token: string) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use((context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    checkHost(context.env.incoming.headers);
    return next();
  });
  app.route('/panel', panelRoutes(services));
  app.use((context, next) => {
    checkOrigin(context.env.incoming.headers);
    return next();
  });
  app.get('/', studioFile);
  app.get('/assets/*', studioFile);

  app.use((context, next) => {
    checkToken(context.env.incoming.headers, token);
    return next();
  });
  const routes: Routes = ROUTES;
  app.get('/api/openapi.json', (context) => context.json(openApiDocument(routes)));
  for (const [key, route] of Object.entries(routes)) {
    const { method, path } = splitKey(key);
    app.on(method, path, async (context) => {
      const reply = await route.handle(await readInput(route, context), services, context);
      return reply instanceof Response ? reply : context.json(reply as object, route.status ?? 200);
    });
  }

  app.notFound((context) => context.json({ error: 'There is no such route. /api/openapi.json lists them.' }, 404));
  app.onError((error, context) => {
    const { status, message, faults } = refusalOf(error);
    return context.json({ error: message, ...(context.req.header('prefer') === 'faults' && { faults }) }, status);
  });
  return app;
}
