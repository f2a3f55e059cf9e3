import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

import { ErrandError, errorText } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { message } from '../core/message.ts';
import type { Errand } from '../errand.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { clientBriefing } from '../runtime/known-actions.ts';
import type { Setup } from '../runtime/resources.ts';
import type { Workspace } from '../runtime/workspace.ts';
import { packageVersion } from '../util/package-root.ts';

interface McpSetup {
  errand: Errand;
  setup: Setup;
  prompts: Promise<Prompts>;
  signal: AbortSignal;
}

const observeInput = z.object({ id: z.number().optional() });
const actInput = z.object({ calls: z.string(), whole: z.boolean().optional() });
const runInput = z.object({ task: z.string(), url: z.string().optional(), schema: z.looseObject({}).optional() });

const imageOf = (png: Uint8Array) => ({
  type: 'image' as const,
  mimeType: 'image/png',
  data: Buffer.from(png).toString('base64'),
});

const reply = (text: string, isError = false, picture?: Uint8Array) => ({
  content: [{ type: 'text' as const, text }, ...(picture ? [imageOf(picture)] : [])],
  isError,
});

/** Uses one workspace for every tool call, and opens another if its browser has gone. */
function sharedWorkspace(errand: Errand) {
  let opening: Promise<Workspace> | undefined;
  const open = () => {
    opening ??= errand.open();
    opening.catch(() => {
      opening = undefined;
    });
    return opening;
  };
  const drop = async () => {
    const old = opening;
    opening = undefined;
    await old?.then((workspace) => workspace.close()).catch(() => {});
  };
  async function use(work: (workspace: Workspace) => Promise<ReturnType<typeof reply>>) {
    try {
      return await work(await open());
    } catch (error) {
      if (error instanceof ErrandError && error.kind === 'surface') await drop();
      return reply(errorText(error), true);
    }
  }
  return { open, drop, use };
}

function progressOf(event: RunEvent): string | undefined {
  if (event.type === 'waiting') return `Waiting ${Math.ceil(event.ms / 1000)} s for ${event.model}: ${event.reason}`;
  if (event.type === 'called') return event.call;
  return event.type === 'started' ? event.task : undefined;
}

function withTools(
  server: McpServer,
  shared: ReturnType<typeof sharedWorkspace>,
  describe: (tool: string) => string,
): McpServer {
  server.registerTool(
    'observe',
    { description: describe('observe'), inputSchema: observeInput, annotations: { readOnlyHint: true } },
    ({ id }, { mcpReq }) =>
      shared.use(async (workspace) => {
        const { ok, text, picture } = await workspace.withClient((client) => client.show(id, mcpReq.signal));
        return reply(text, !ok, picture);
      }),
  );

  server.registerTool('act', { description: describe('act'), inputSchema: actInput }, ({ calls, whole }, { mcpReq }) =>
    shared.use(async (workspace) => {
      const { ok, text, picture } = await workspace.withClient((client) => client.reply(calls, whole, mcpReq.signal));
      return reply(text, !ok, picture);
    }),
  );

  server.registerTool('run', { description: describe('run'), inputSchema: runInput }, (input, { mcpReq }) =>
    shared.use(async (workspace) => {
      const { task, url, schema } = input;
      // An address from the client's model is not the user's word, so it gets no more trust than a call does.
      const arrival = url ? await workspace.act(`navigate(${JSON.stringify(url)})`, mcpReq.signal) : undefined;
      if (arrival && !arrival.ok) return reply(arrival.effects, true);
      const progressToken = mcpReq._meta?.progressToken;
      let progress = 0;
      const result = await workspace.run(task, {
        signal: mcpReq.signal,
        schema,
        hooks: { isRelayed: true },
        onEvent(event) {
          const text = progressOf(event);
          if (progressToken === undefined || text === undefined) return;
          const params = { progressToken, progress: ++progress, message: text };
          mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
        },
      });
      if (result.error === 'surface') await shared.drop();
      return reply(JSON.stringify(result), result.cause === 'error');
    }),
  );
  return server;
}

/** Serves `observe`, `act` and `run` on stdio, until the client hangs up or the signal aborts. */
export async function serveMcp({ errand, setup, prompts: loading, signal }: McpSetup): Promise<void> {
  const shared = sharedWorkspace(errand);
  // The browser starts while the SDK loads. A window, though, should not appear before it is wanted.
  if (!setup.settings.headed && !setup.settings.cdp && setup.settings.surface === 'browser') void shared.open();
  const prompts = await loading;
  const briefing = await clientBriefing(setup);
  const describe = (tool: string) =>
    prompts.render(message(`mcp/${tool}`, tool === 'act' ? briefing : { surface: briefing.surface }));
  const [{ McpServer }, { serveStdio }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/server/stdio'),
  ]);
  // The client's first message decides which revision of the protocol is spoken.
  const server = serveStdio(() =>
    withTools(new McpServer({ name: 'errand', version: packageVersion() }), shared, describe),
  );
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    signal.addEventListener('abort', resolve);
    if (signal.aborted) resolve(undefined);
  });
  await server.close();
  await shared.drop();
}
