import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { startRig, until } from './rig.js';

export const MIXED = 'Élan, Привет, 你好, مرحبا 🙂\n$(id) "quoted" \\ 100%\n';

export const control = (role, name = '') => `control(${JSON.stringify(role)}, ${JSON.stringify(name)})`;

/** One rig for a test file. Programs and `errand mcp` servers end after each test. */
export function useDesktop(options) {
  // Each step waits for a real program to draw, which takes many times longer on a loaded machine.
  vi.setConfig({ testTimeout: 180_000 });
  const servers = [];
  const desktop = {
    /** `act` fails the test if a call fails; `refused` gives the text of calls that must. */
    async connect(args = [], env = {}) {
      const mcp = await connectMcp(['--surface', 'desktop', ...args], { ...desktop.rig.env, ...env });
      servers.push(mcp);
      const attempt = (fails) => async (calls) => {
        const { text, isError } = await mcp.call('act', { calls });
        if (isError !== fails) throw new Error(`${calls} should ${fails ? '' : 'not '}have failed:\n${text}`);
        return text;
      };
      const shows = (text) =>
        until(async () => {
          const screen = await mcp.observe();
          return screen.includes(text) && screen;
        }, `"${text}" on the screen`);
      return { ...mcp, act: attempt(false), refused: attempt(true), shows };
    },
  };
  beforeAll(async () => {
    desktop.rig = await startRig(options);
  });
  afterEach(async () => {
    await Promise.all(servers.splice(0).map((server) => server.close()));
    await desktop.rig.endPrograms();
  });
  afterAll(() => desktop.rig?.stop());
  return desktop;
}
