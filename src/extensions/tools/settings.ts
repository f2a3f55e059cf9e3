import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';
import { lowerIsTighter, offIsTighter } from '../../core/tighter.ts';
import { isFile } from '../../util/paths.ts';
import { scriptsNamedIn } from './mcp/named-scripts.ts';

export const toolSettings = {
  search: setting(z.boolean().optional(), {
    help: 'offer search_web (default: only if another search setting is given)',
    can: offIsTighter,
  }),
  searchEngine: setting(z.enum(['searxng', 'brave', 'page']).optional(), {
    help: 'searxng, brave, or page for a search page in a spare tab (default: what --search-url looks like)',
    can: 'use keys',
    value: 'NAME',
  }),
  searchUrl: setting(z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(), {
    help: "a SearXNG server's address, or a search page's with {query} in it",
    can: 'use keys',
    value: 'URL',
    secret: true,
  }),
  searchBefore: setting(z.enum(['plan', 'step']).optional(), {
    help: 'add search results unasked: before planning (plan), or to each step (step)',
    can: 'use keys',
    value: 'WHEN',
  }),
  instruments: setting(z.array(z.string().min(1)).default([]), {
    help: 'a folder of instruments or skills, or one of them',
    can: 'run programs',
    value: 'DIR',
    path: true,
    projectPath: 'instruments',
  }),
  builtInInstruments: setting(z.boolean().default(true), {
    help: 'offer the built-in instruments where they fit',
    can: offIsTighter,
  }),
  mcpConfig: setting(z.array(z.string().min(1)).default([]), {
    help: 'a JSON file of mcpServers, whose tools become calls',
    can: 'run programs',
    value: 'FILE',
    path: true,
    projectPath: 'mcp.json',
    filesBehind: (file, cwd) => (isFile(file) ? [file, ...scriptsNamedIn(file, cwd)] : []),
  }),
  toolTime: setting(z.number().min(0.1).max(3600).default(60), {
    help: 'the most that a search, an instrument or an MCP tool may take',
    can: lowerIsTighter,
    value: 'SECONDS',
  }),
};

export type ToolSettings = SettingsOf<typeof toolSettings>;
