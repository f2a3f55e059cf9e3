import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Action } from '../../../core/action.ts';
import { type Literal, printCall } from '../../../core/call.ts';
import { ActionError, ErrandError } from '../../../core/errors.ts';
import { escapeTags, mapText, message } from '../../../core/message.ts';
import { isRecord } from '../../../util/is-record.ts';
import { shorten } from '../../../util/text.ts';
import { shownOutput, type ToolHost } from '../tool-host.ts';
import { identifierFor, parametersOfTool } from '../tool-parameters.ts';
import { typedNumerals } from '../typed-numerals.ts';
import { McpServer } from './mcp-server.ts';
import { resolveServer, type ServerEntry } from './server-config.ts';
import { fitsDeclaration, outputOf } from './tool-result.ts';

const MAX_TOOLS = 100;

/** A server as it was found: with its calls, or with why it has none. */
interface ServerCalls {
  name: string;
  instructions: string;
  actions: Action[];
  fault?: string;
}

const brief = (text: string, length: number): string => shorten(text.replace(/\s+/g, ' ').trim(), length);

function actionOf(host: ToolHost, server: McpServer, tool: Tool, name: string): Action {
  const { parameters, forms, rest, isOpen } = parametersOfTool(tool);
  const listed = rest ? [...parameters, rest] : parameters;
  const shape = Object.fromEntries(listed.map(({ name, schema }) => [name, schema]));
  const readOnly = tool.annotations?.readOnlyHint === true;
  const description = message('tools/mcp-tool', {
    server: server.config.name,
    tool: tool.name,
    description: brief(tool.description ?? tool.title ?? '', 500),
    parameters: listed.map(({ name, type, description }) => ({ name, type, description: brief(description, 150) })),
    forms,
    rest: rest?.name,
  });
  return {
    name,
    description: mapText(description, escapeTags),
    args: isOpen ? z.looseObject(shape) : z.object(shape),
    effect: readOnly ? 'read' : 'change',
    offScreen: true,
    takesNumerals: true,
    async run(given, { signal }) {
      if (!readOnly) {
        await host.mayChange(
          tool.name,
          printCall({ name, args: [], keywords: given as Record<string, Literal> }),
          signal,
        );
      }
      const args = Object.fromEntries(
        Object.entries(given).flatMap(([name, value]) =>
          name === rest?.name && isRecord(value)
            ? Object.entries(value)
            : [[parameters.find((one) => one.name === name)?.key ?? name, value]],
        ),
      );
      const typed = typedNumerals(args, tool.inputSchema, tool.inputSchema) as typeof args;
      const result = await server.call(tool, name, typed, { seconds: host.settings.toolTime, signal });
      if (!result) return { says: [message('effects/tools/misfit', { lost: true })], changed: !readOnly };
      const { text, leftOut, value } = outputOf(result);
      if (result.isError) throw new ActionError(message('errors/custom/failed', { name, reason: text }));
      const misfit = (await fitsDeclaration(tool, result)) ? [] : [message('effects/tools/misfit', { lost: false })];
      return { says: [shownOutput(host, text, leftOut), ...misfit], changed: !readOnly, value };
    },
  };
}

async function reach(host: ToolHost, entry: ServerEntry) {
  const { env, places, settings, signal, reporter } = host;
  const { name } = entry;
  try {
    const config = resolveServer(entry, env, places.cwd);
    const server = await host.shared(['mcp', config], async () => new McpServer(config, places.home));
    const { tools, instructions } = await server.describe({ seconds: settings.toolTime, signal });
    if (tools.length > MAX_TOOLS) {
      reporter.notice(
        `The MCP server "${name}" has ${tools.length} tools, and only the first ${MAX_TOOLS} are offered. Choose some with "includeTools" in ${entry.file}.`,
      );
    }
    return { name, server, tools: tools.slice(0, MAX_TOOLS), instructions };
  } catch (error) {
    if (!(error instanceof ErrandError)) throw error;
    return { name, instructions: '', fault: error.message };
  }
}

/** Reaches all the servers at once. A tool's call is `server__tool`, which no other call can be. */
export async function mcpCalls(host: ToolHost, entries: ServerEntry[]): Promise<ServerCalls[]> {
  const taken = new Set<string>();
  return (await Promise.all(entries.map((entry) => reach(host, entry)))).map(({ server, tools, ...found }) => ({
    ...found,
    actions: server
      ? tools.map((tool) => actionOf(host, server, tool, identifierFor(`${found.name}__${tool.name}`, taken)))
      : [],
  }));
}
