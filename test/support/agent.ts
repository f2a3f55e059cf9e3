import { createErrand, scriptedModel } from 'errand-agent';
import { afterAll, beforeAll } from 'vitest';
import { cleanEnv, tempDir } from './cli.ts';
import { serveSite } from './site.ts';

export const textOf = (request) => request.messages.map((message) => message.content).join('\n');

/**
 * One site and one browser for a test file. `rig.run(path, script, options)` runs a task with a scripted model, and
 * gives the result with its `events`, the `requests` that the model got and each one's text as `prompts`.
 */
export function agentRig(routes) {
  const rig = { home: tempDir(), cwd: tempDir() };
  beforeAll(async () => {
    rig.site = await serveSite(routes);
    // Frozen, so that no test's run is the next one's example.
    rig.env = cleanEnv({ ERRAND_HOME: rig.home });
    rig.errand = createErrand({ freezeMemory: true, cwd: rig.cwd, env: rig.env });
  });
  afterAll(() => Promise.all([rig.errand.close(), rig.site.close()]));
  rig.run = async (path, script, { task = 'Do the job.', window, ...options } = {}) => {
    const model = scriptedModel(script, window && { contextWindow: window });
    const events = [];
    rig.site.hits.length = 0;
    const url = path && rig.site.origin + path;
    const result = await rig.errand.run(task, { url, model, onEvent: (event) => events.push(event), ...options });
    return { ...result, events, requests: model.requests, prompts: model.requests.map(textOf) };
  };
  return rig;
}

export const press = (name) => `click(control("button", ${JSON.stringify(name)}))`;

/** `Add` counts, `Idle` does nothing, and `Send` shows nothing but asks the server for /sent. */
export const COUNTER = `<title>Counter</title><p id=count>Count 0</p><label>Note <input></label>
  <button onclick="count.textContent = 'Count ' + ++window.n">Add</button><button>Idle</button>
  <button onclick="fetch('/sent')">Send</button><a href="/other">Other</a><script>window.n = 0</script>`;
