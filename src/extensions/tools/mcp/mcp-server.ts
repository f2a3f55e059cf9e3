import { existsSync } from 'node:fs';
import {
  type CallToolResult,
  type Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { ActionError, ErrandError, errorText } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { abortable } from '../../../util/abortable.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { connect, httpStatusOf, isUnauthorized, serverFault } from './connect.ts';
import type { ServerConfig } from './server-config.ts';
import { fileStore, oauthProvider, signInFile } from './sign-in-store.ts';

const GOODBYE_MS = 1000;

const ignore = (): void => {};

export interface Wait {
  seconds: number;
  signal: AbortSignal;
}

/** One server, for any number of runs. It is started when first needed, and again if it has died. */
export class McpServer {
  readonly config: ServerConfig;
  private readonly home: string;
  private readonly closing = new AbortController();
  private connection: Promise<Client> | undefined;

  constructor(config: ServerConfig, home: string) {
    this.config = config;
    this.home = home;
  }

  /** All pages of its tool list, less those that the configuration leaves out. Throws an `ErrandError`. */
  async describe({ seconds, signal }: Wait): Promise<{ tools: Tool[]; instructions: string }> {
    const { includeTools, excludeTools } = this.config;
    const isWanted = ({ name }: Tool) => (includeTools?.includes(name) ?? true) && !excludeTools.includes(name);
    try {
      return await this.ask(
        { seconds, signal },
        new Error(`it listed no tools in ${seconds} s`),
        async (client, options) => {
          const { tools } = await client.listTools(undefined, options);
          return { tools: tools.filter(isWanted), instructions: client.getInstructions() ?? '' };
        },
      );
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof ErrandError ? error : serverFault(this.config, error);
    }
  }

  /** Throws an `ActionError` if no result comes. `name` is the tool's name as a call. */
  async call(tool: Tool, name: string, args: Record<string, unknown>, wait: Wait): Promise<CallToolResult> {
    const late = new ActionError(message('errors/custom/timeout', { name, seconds: wait.seconds }), 'timeout');
    try {
      return await this.ask(wait, late, (client, options) =>
        client.callTool({ name: tool.name, arguments: args }, options),
      );
    } catch (error) {
      wait.signal.throwIfAborted();
      if (error === late) throw error;
      if (error instanceof ProtocolError) {
        throw new ActionError(message('errors/custom/failed', { name, reason: errorText(error) }));
      }
      const neverSent = error instanceof ErrandError;
      const signedOut = isUnauthorized(neverSent ? error.cause : error);
      const advice = message('errors/tools/server-failed', {
        server: this.config.name,
        signed_out: signedOut,
        status: httpStatusOf(error),
      });
      throw new ActionError(advice, neverSent || signedOut ? undefined : 'raced');
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    const client = await this.connection?.catch(ignore);
    if (client?.transport instanceof StreamableHTTPClientTransport) {
      await abortable(client.transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(ignore);
    }
    await client?.close();
  }

  private async ask<Result>(
    { seconds, signal }: Wait,
    late: Error,
    work: (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<Result>,
  ): Promise<Result> {
    for (let isRetry = false; ; isRetry = true) {
      const connection = this.connected(seconds);
      const client = await abortable(connection, signal);
      try {
        return await withinSeconds(seconds, signal, late, (signal) =>
          work(client, { signal, timeout: seconds * 2000 }),
        );
      } catch (error) {
        // A server that has forgotten our session did nothing with the request, so it is safe to send again.
        const isForgotten = client.transport?.sessionId && [400, 404].includes(httpStatusOf(error) ?? 0);
        if (!isForgotten || isRetry) throw error;
        await client.close();
      }
    }
  }

  private connected(seconds: number): Promise<Client> {
    if (this.connection) return this.connection;
    const connection = this.open(seconds);
    const forget = () => {
      if (this.connection === connection) this.connection = undefined;
    };
    connection.then((client) => Object.assign(client, { onclose: forget }), forget);
    this.connection = connection;
    return connection;
  }

  private async open(seconds: number): Promise<Client> {
    const { config, home, closing } = this;
    const file = signInFile(home, config);
    const authProvider = config.url && existsSync(file) ? oauthProvider(config, fileStore(file), ignore) : undefined;
    return connect(config, { seconds, signal: closing.signal, authProvider });
  }
}
