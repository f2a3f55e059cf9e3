import type { Command } from 'commander';
import { bindCall } from '../../agent/bind-call.ts';
import { type Action, descriptionOf, signatureOf } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import type { Screen } from '../../core/screen.ts';
import { instrumentsIn, isBuiltIn, runInstrument } from '../../extensions/tools/instruments/instrument-calls.ts';
import { mcpCalls } from '../../extensions/tools/mcp/mcp-calls.ts';
import { listServers } from '../../extensions/tools/mcp/server-config.ts';
import { chooseEngine, searchIsOn } from '../../extensions/tools/search/choose-engine.ts';
import { searchAction } from '../../extensions/tools/search/search-hooks.ts';
import type { ToolHost } from '../../extensions/tools/tool-host.ts';
import { mcpFiles, ownInstrumentFolders } from '../../extensions/tools/tool-places.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, printTable } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { login, logout } from './tools-sign-in.ts';

const NO_SCREEN: Screen = { kind: 'Page', title: '', location: '', nodes: [] };

/** The user makes these calls, so nothing is hidden from them and nothing is asked. */
const withTools = (command: Command, work: (host: ToolHost, prompts: Prompts) => unknown) =>
  withContext(command, async ({ resources, setup, signal }) => {
    const host: ToolHost = {
      ...resources.environment,
      settings: setup.settings,
      signal,
      shared: resources.shared.bind(resources),
      openSpareBrowser: () => resources.openSpareBrowser(setup),
      redact: (text) => text,
      mayChange: async () => {},
    };
    await work(host, await openPrompts(resources, setup));
  });

const allInstruments = (host: ToolHost) => instrumentsIn(ownInstrumentFolders(host), true, host);

async function list(host: ToolHost, prompts: Prompts, json: boolean): Promise<void> {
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
  if (servers.some(({ fault }) => fault)) process.exitCode = EXIT.badInput;
  if (json) return printJson({ search, instruments, servers });
  print(`Web search: ${search ? `${search.engine}, at ${search.host}` : 'off'}\n\nInstruments:`);
  printTable(
    instruments.map(({ name, from, on, description }) => [
      '',
      name,
      on ? from : `${from}, off in this profile`,
      description,
    ]),
  );
  if (servers.length === 0) print('\nMCP servers: none');
  for (const { name, fault, tools } of servers) {
    print(`\n${fault ?? `MCP server "${name}":`}`);
    printTable(tools.map(({ call, description }) => ['', call, description]));
  }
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

async function call(text: string, host: ToolHost, prompts: Prompts, json: boolean): Promise<void> {
  let isSent = false;
  try {
    const [first, second] = parseCalls(text);
    if (!first || second) throw new ErrandError('input', `Give one call, such as 'search_web("opening hours")'.`);
    const { action, args } = bindCall(first, await actionsFor(first.name, host), NO_SCREEN);
    isSent = true;
    const { says = [], value } = await action.run(args, { screen: NO_SCREEN, signal: host.signal });
    if (json) printJson(value);
    else for (const said of says) print(prompts.render(said));
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    throw new ErrandError(isSent ? 'surface' : 'input', prompts.render(error.advice));
  }
}

export function define(command: Command): void {
  addSettingFlags(command.command('list'), 'Tools', 'profile', 'model')
    .description('list the search engine, the instruments and the tools of every MCP server')
    .option('--json', 'print as data')
    .action(({ json }, self) => withTools(self, (host, prompts) => list(host, prompts, json)));
  addSettingFlags(command.command('call'), 'Tools', 'profile', 'allowPath')
    .description('make one call as the agent would, and print what it would be told')
    .argument('<call>', `such as 'search_web("opening hours")'`)
    .option('--json', 'print the value that code would get')
    .action((text, { json }, self) => withTools(self, (host, prompts) => call(text, host, prompts, json)));
  addSettingFlags(command.command('login'), 'mcpConfig', 'toolTime')
    .description('sign in to an MCP server with OAuth')
    .argument('<server>')
    .action((name, _flags, self) => withTools(self, (host) => login(name, host)));
  addSettingFlags(command.command('logout'), 'mcpConfig')
    .description('forget that sign-in')
    .argument('<server>')
    .action((name, _flags, self) => withTools(self, (host) => logout(name, host)));
}
