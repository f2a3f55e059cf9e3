import type { Command } from 'commander';

interface CommandEntry {
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: Record<string, CommandEntry> = {
  run: { summary: 'do a task', load: () => import('./commands/run.ts') },
  resume: { summary: 'go on with a run that did not finish', load: () => import('./commands/resume.ts') },
  replay: { summary: 'repeat a run or a script with no model', load: () => import('./commands/replay.ts') },
  record: { summary: 'write a script from what you do in a browser', load: () => import('./commands/record.ts') },
  scripts: { summary: 'keep scripts, to ask for them in words', load: () => import('./commands/scripts.ts') },
  observe: { summary: 'print the screen as a model would read it', load: () => import('./commands/observe.ts') },
  open: { summary: 'open a browser, phone or desktop that stays open', load: () => import('./commands/open.ts') },
  act: { summary: 'make calls in what is open, with no model', load: () => import('./commands/act.ts') },
  screenshot: { summary: 'save a picture of what is open', load: () => import('./commands/screenshot.ts') },
  close: { summary: 'close what is open', load: () => import('./commands/close.ts') },
  skill: { summary: 'teach a coding agent to use these commands', load: () => import('./commands/skill.ts') },
  demo: { summary: 'watch the embedded model do a task on a bundled site', load: () => import('./commands/demo.ts') },
  mcp: { summary: 'offer observe, act and run to an MCP client, over stdio', load: () => import('./commands/mcp.ts') },
  serve: { summary: 'serve the studio and the HTTP API on this machine', load: () => import('./commands/serve.ts') },
  extension: { summary: 'load and pair the Chrome side panel', load: () => import('./commands/extension.ts') },
  batch: { summary: 'do a task for each row of a spreadsheet', load: () => import('./commands/batch.ts') },
  worker: { summary: "do batches' rows from a queue", load: () => import('./commands/worker.ts') },
  runs: { summary: 'list and inspect past runs', load: () => import('./commands/runs.ts') },
  prompts: { summary: 'list, check and override what models are told', load: () => import('./commands/prompts.ts') },
  eval: { summary: 'run a suite of tasks, or compare variants on it', load: () => import('./commands/eval.ts') },
  experiments: { summary: 'compare variants on real runs', load: () => import('./commands/experiments.ts') },
  behaviour: { summary: "change the agent's lasting rules", load: () => import('./commands/behaviour.ts') },
  memory: { summary: 'list, add and forget what the agent remembers', load: () => import('./commands/memory.ts') },
  knowledge: { summary: 'index your documents for the agent to search', load: () => import('./commands/knowledge.ts') },
  login: { summary: 'sign in to a site yourself, once, for later runs', load: () => import('./commands/login.ts') },
  secrets: { summary: 'keep passwords and codes that models never see', load: () => import('./commands/secrets.ts') },
  tools: { summary: 'list and try web search, instruments and MCP servers', load: () => import('./commands/tools.ts') },
  trust: { summary: "let this folder's .errand run programs and use keys", load: () => import('./commands/trust.ts') },
  doctor: {
    summary: 'say what works on this machine, and what is missing',
    load: () => import('./commands/doctor.ts'),
  },
};
