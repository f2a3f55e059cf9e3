import type { Command } from 'commander';
import { callTool, listTools, signInToServer, signOutOfServer } from '../../extensions/tools/manage-tools.ts';
import type { ToolHost } from '../../extensions/tools/tool-host.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, printTable } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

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

async function list(host: ToolHost, prompts: Prompts, json: boolean): Promise<void> {
  const { search, instruments, servers } = await listTools(host, prompts);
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

async function call(text: string, host: ToolHost, prompts: Prompts, json: boolean): Promise<void> {
  const { says = [], value } = await callTool(text, host, prompts);
  if (json) printJson(value);
  else for (const said of says) print(prompts.render(said));
}

const login = async (name: string, host: ToolHost) =>
  print((await signInToServer(name, host)) ? `Signed in to "${name}".` : `"${name}" asks for no sign-in.`);

const logout = (name: string, host: ToolHost) =>
  print(signOutOfServer(name, host) ? `Forgot the sign-in to "${name}".` : `There is no sign-in to "${name}".`);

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
