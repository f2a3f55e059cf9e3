import type { Extension } from '../../../agent/extension.ts';
import { message } from '../../../core/message.ts';
import { shorten } from '../../../util/text.ts';
import type { RunExtensionHost } from '../../common/extension-host.ts';
import { runToolHost } from '../run-tool-host.ts';
import type { ToolSettings } from '../settings.ts';
import { admitted } from '../tool-host.ts';
import { listServers } from './server-config.ts';

const MAX_INSTRUCTIONS = 1500;

/** A server that cannot be used is named to the user and to the agent, and the run goes on without it. */
export async function mcpHooks(
  runHost: RunExtensionHost<ToolSettings>,
  files: string[],
): Promise<Extension | undefined> {
  const entries = listServers(files);
  if (entries.length === 0) return undefined;
  const host = runToolHost(runHost);
  const found = await (await import('./mcp-calls.ts')).mcpCalls(host, entries);
  for (const { fault } of found) if (fault) host.reporter.notice(fault);
  const servers = found
    .filter(({ instructions, fault }) => instructions || fault)
    .map(({ name, instructions, fault }) => ({
      name,
      instructions: shorten(instructions, MAX_INSTRUCTIONS),
      down: Boolean(fault),
    }));
  return {
    actions: found.flatMap(({ actions }) => actions),
    prompt: () => ({ briefing: servers.length > 0 ? [admitted(host, message('tools/mcp-servers', { servers }))] : [] }),
  };
}
