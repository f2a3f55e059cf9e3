import { existsSync, rmSync } from 'node:fs';
import { bindCall } from '../../agent/bind-call.ts';
import { type Action, descriptionOf, type Effect, signatureOf } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { NO_SCREEN } from '../../core/screen.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { didYouMean } from '../../util/nearest.ts';
import { instrumentsIn, isBuiltIn, runInstrument } from './instruments/instrument-calls.ts';
import { mcpCalls } from './mcp/mcp-calls.ts';
import { listServers, resolveServer, type ServerConfig } from './mcp/server-config.ts';
import { signIn } from './mcp/sign-in.ts';
import { signInFile } from './mcp/sign-in-store.ts';
import { chooseEngine, searchIsOn } from './search/choose-engine.ts';
import { searchAction } from './search/search-hooks.ts';
import type { ToolHost } from './tool-host.ts';
import { mcpFiles, ownInstrumentFolders } from './tool-places.ts';

const allInstruments = (host: ToolHost) => instrumentsIn(ownInstrumentFolders(host), true, host);

/** The search engine, the instruments and the tools of every MCP server. */
export async function listTools(host: ToolHost, prompts: Prompts) {
  const engine = searchIsOn(host.settings) ? chooseEngine(host.settings, host.env) : undefined;
  const search = engine ? { engine: engine.kind, host: new URL(engine.url).host } : null;
  const instruments = allInstruments(host).map((one) => ({
    name: one.name,
    from: isBuiltIn(one) ? 'built in' : one.folder,
    on: !isBuiltIn(one) || host.settings.builtInInstruments,
    description: one.description,
  }));
  const servers = (await mcpCalls(host, listServers(mcpFiles(host)))).map(({ name, fault, actions }) => ({
    name,
    fault,
    tools: actions.map((action) => ({ call: signatureOf(action), description: prompts.render(descriptionOf(action)) })),
  }));
  return { search, instruments, servers };
}

/** Servers are started only for a call that may be theirs. */
async function actionsFor(name: string, host: ToolHost): Promise<Action[]> {
  const own: Action[] = [
    searchAction(host, chooseEngine(host.settings, host.env)),
    runInstrument(host, allInstruments(host), () => host.settings.allowPath),
  ];
  if (own.some((action) => action.name === name)) return own;
  const servers = await mcpCalls(host, listServers(mcpFiles(host)));
  for (const { fault } of servers) if (fault) host.reporter.notice(fault);
  return [...own, ...servers.flatMap(({ actions }) => actions)];
}

/** Makes one call as the agent would. */
export async function callTool(text: string, host: ToolHost, prompts: Prompts): Promise<Effect> {
  let isSent = false;
  try {
    const [first, second] = parseCalls(text);
    if (!first || second) throw new ErrandError('input', `Give one call, such as 'search_web("opening hours")'.`);
    const { action, args } = bindCall(first, await actionsFor(first.name, host), NO_SCREEN);
    isSent = true;
    return await action.run(args, { screen: NO_SCREEN, signal: host.signal });
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    throw new ErrandError(isSent ? 'surface' : 'input', prompts.render(error.advice));
  }
}

function remoteServer(name: string, host: ToolHost): ServerConfig {
  const entries = listServers(mcpFiles(host));
  const entry = entries.find((one) => one.name === name);
  const names = entries.map((one) => one.name);
  if (!entry) throw new ErrandError('input', `There is no MCP server "${name}".${didYouMean(name, names)}`);
  if (entry.url) return resolveServer(entry, host.env, host.places.cwd);
  throw new ErrandError('input', `"${name}" is a program, and only a server with a "url" has a sign-in.`);
}

/** Resolves to false if the server asks for no sign-in. */
export function signInToServer(name: string, host: ToolHost): Promise<boolean> {
  const { places, settings, signal, reporter } = host;
  const show = (url: string) => reporter.notice(`To sign in, open this address in your browser:\n${url}`);
  return signIn(remoteServer(name, host), places.home, { seconds: settings.toolTime, signal }, show);
}

/** Returns false if there was no sign-in. */
export function signOutOfServer(name: string, host: ToolHost): boolean {
  const file = signInFile(host.places.home, remoteServer(name, host));
  const wasThere = existsSync(file);
  rmSync(file, { force: true });
  return wasThere;
}
