import { createErrand } from 'errand-agent';
import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { startRig, until } from './rig.js';

export const MIXED = 'Élan, Привет, 你好, مرحبا 🙂\n$(id) "quoted" \\ 100%\n';

export const control = (role, name = '') => `control(${JSON.stringify(role)}, ${JSON.stringify(name)})`;

/** `act` fails the test if a call fails; `refused` gives the text of calls that must. */
function hands(observe, perform) {
  const attempt = (fails) => async (calls) => {
    const { text, isError } = await perform(calls);
    if (isError !== fails) throw new Error(`${calls} should ${fails ? '' : 'not '}have failed:\n${text}`);
    return text;
  };
  const shows = (text) =>
    until(async () => {
      const screen = await observe();
      return screen.includes(text) && screen;
    }, `"${text}" on the screen`);
  return { observe, act: attempt(false), refused: attempt(true), shows };
}

/** One rig for a test file. Programs, and whatever was opened on the desktop, end after each test. */
export function useDesktop(options) {
  // Each step waits for a real program to draw, which takes many times longer on a loaded machine.
  vi.setConfig({ testTimeout: 180_000 });
  const opened = [];
  const desktop = {
    library(settings) {
      for (const [name, value] of Object.entries({ ...desktop.rig.env, ERRAND_HOME: tempDir() }))
        vi.stubEnv(name, value);
      opened.push(createErrand({ surface: 'desktop', ...settings }));
      return opened.at(-1);
    },
    /** Through the library, which spares starting a process. */
    async open(settings) {
      const workspace = await desktop.library(settings).open();
      const perform = async (calls) => {
        const { ok, effects, text } = await workspace.act(calls);
        return { text: `${effects}\n\n${text}`, isError: !ok };
      };
      return { workspace, ...hands(async () => (await workspace.observe()).text, perform) };
    },
    /** Through `errand mcp`. */
    async connect() {
      const mcp = await connectMcp(['--surface', 'desktop'], desktop.rig.env);
      opened.push(mcp);
      return hands(mcp.observe, (calls) => mcp.call('act', { calls, whole: true }));
    },
  };
  beforeAll(async () => {
    desktop.rig = await startRig(options);
  });
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((each) => each.close()));
    vi.unstubAllEnvs();
    await desktop.rig.endPrograms();
  });
  afterAll(() => desktop.rig?.stop());
  return desktop;
}
