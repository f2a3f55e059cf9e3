import {
  type CallToolResult,
  type Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { ActionError, ErrandError, errorText } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { abortable } from '../../../util/abortable.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { connect, httpStatusOf, isUnauthorized, missingScope, serverFault } from './connect.ts';
import type { ServerConfig } from './server-config.ts';
import { storedSignIn } from './stored-sign-in.ts';
import { isOutputFault } from './tool-result.ts';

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

  /**
   * Undefined if the tool did its work, but its result cannot be had. Throws an `ActionError` if no answer comes.
   * `name` is the tool's name as a call.
   */
  async call(tool: Tool, name: string, args: Record<string, unknown>, wait: Wait): Promise<CallToolResult | undefined> {
    // With the output's schema, the SDK would throw a result away that does not fit it.
    const { outputSchema: _checkedLater, ...toolDefinition } = tool;
    const late = new ActionError(message('errors/custom/timeout', { name, seconds: wait.seconds }), 'timeout');
    try {
      const result = await this.ask(wait, late, (client, options) =>
        client.callTool({ name: tool.name, arguments: args }, { ...options, toolDefinition }),
      );
      const [first] = result.content ?? [];
      return result.isError && first?.type === 'text' && isOutputFault(first.text) ? undefined : result;
    } catch (error) {
      wait.signal.throwIfAborted();
      if (error === late) throw error;
      if (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult) {
        throw new ActionError(message('errors/tools/unreadable', { name }));
      }
      if (error instanceof ProtocolError) {
        if (isOutputFault(errorText(error))) return undefined;
        throw new ActionError(message('errors/custom/failed', { name, reason: errorText(error) }));
      }
      const neverSent = error instanceof ErrandError;
      const signedOut = isUnauthorized(neverSent ? error.cause : error);
      const scope = missingScope(error);
      const advice = message('errors/tools/server-failed', {
        server: this.config.name,
        signed_out: signedOut,
        scope,
        status: httpStatusOf(error),
      });
      throw new ActionError(advice, neverSent || signedOut || scope !== undefined ? undefined : 'raced');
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
    return connect(config, {
      seconds,
      signal: closing.signal,
      ...(config.url && storedSignIn(config, home)),
    });
  }
}
