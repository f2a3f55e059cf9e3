import { existsSync, rmSync } from 'node:fs';
import { ErrandError } from '../../core/errors.ts';
import { listServers, resolveServer, type ServerConfig } from '../../extensions/tools/mcp/server-config.ts';
import { signIn } from '../../extensions/tools/mcp/sign-in.ts';
import { signInFile } from '../../extensions/tools/mcp/sign-in-store.ts';
import type { ToolHost } from '../../extensions/tools/tool-host.ts';
import { mcpFiles } from '../../extensions/tools/tool-places.ts';
import { didYouMean } from '../../util/nearest.ts';
import { print } from '../output.ts';

function remoteServer(name: string, host: ToolHost): ServerConfig {
  const entries = listServers(mcpFiles(host));
  const entry = entries.find((one) => one.name === name);
  const advice = didYouMean(
    name,
    entries.map((one) => one.name),
  );
  if (!entry) throw new ErrandError('input', `There is no MCP server "${name}".${advice}`);
  if (!entry.url)
    throw new ErrandError('input', `"${name}" is a program, and only a server with a "url" has a sign-in.`);
  return resolveServer(entry, host.env, host.places.cwd);
}

export async function login(name: string, host: ToolHost): Promise<void> {
  const { places, settings, signal, reporter } = host;
  const show = (url: string) => reporter.notice(`To sign in, open this address in your browser:\n${url}`);
  const signedIn = await signIn(remoteServer(name, host), places.home, { seconds: settings.toolTime, signal }, show);
  print(signedIn ? `Signed in to "${name}".` : `"${name}" asks for no sign-in.`);
}

export function logout(name: string, host: ToolHost): void {
  const file = signInFile(host.places.home, remoteServer(name, host));
  print(existsSync(file) ? `Forgot the sign-in to "${name}".` : `There is no sign-in to "${name}".`);
  rmSync(file, { force: true });
}
