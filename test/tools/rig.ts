import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { onTestFinished } from 'vitest';
import { textOf } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

export const DONE = action('done("ok")');

/** What each call of a run told the model. */
export const told = ({ events }) => events.filter(({ type }) => type === 'called').map(({ text }) => text);

/** A script that makes these calls, one a step, and then ends. A function is a step of its own making. */
export const calls = (...steps) => [...steps.map((step) => (typeof step === 'string' ? action(step) : step)), DONE];

export function isAlive(pid) {
  try {
    // A dead process that nobody has collected still answers signals.
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch {
    return false;
  }
}

/** An Errand of one test's own, for its own folders or variables. `run(script, options)` is as the shared rig's. */
export function ownErrand(options) {
  const notices = [];
  const errand = createErrand({ ...options, reporter: { notice: (text) => notices.push(text), progress() {} } });
  onTestFinished(() => errand.close());
  async function run(script, { task = 'Do the job.', ...more } = {}) {
    const model = scriptedModel(script);
    const events = [];
    const result = await errand.run(task, { model, onEvent: (event) => events.push(event), ...more });
    return { ...result, events, prompts: model.requests.map(textOf) };
  }
  return { run, notices, close: () => errand.close() };
}

export const mcpFile = (mcpServers) => join(tempDir({ 'mcp.json': JSON.stringify({ mcpServers }) }), 'mcp.json');
