import { createErrand } from 'errand-agent';
import { afterAll, beforeAll, beforeEach, onTestFinished, vi } from 'vitest';
import { cleanEnv } from '../../support/cli.ts';
import { connectMcp } from '../../support/mcp.ts';
import { startAdbServer } from './adb-server.ts';
import { startStandIn } from './stand-in.ts';

export const ANDROID = ['--surface', 'android'];

export const idOf = (screen, name) => Number(new RegExp(`\\[(\\d+)\\] \\w+ "${name}[",]`).exec(screen)[1]);

export const manyNotes = (count) =>
  Array.from({ length: count }, (_, index) => ({ title: `Note ${index + 1}`, body: 'Text' }));

/** The library on an adb server, for one test. */
export function libraryOn(env, options) {
  // The `env` option must win, and if it does not, no other adb server is reached.
  vi.stubEnv('ADB_SERVER_SOCKET', 'none');
  const agent = createErrand({ surface: 'android', env: cleanEnv(env), ...options });
  onTestFinished(() => agent.close().finally(vi.unstubAllEnvs));
  return agent;
}

/** One adb server, stand-in and `errand mcp` for a test file. Each test starts on a fresh home screen. */
export function usePhone({ mcp = true } = {}) {
  const rig = {
    /** Puts an app in front, behind the agent's back, and looks. */
    show(app) {
      rig.system.launch(app);
      return rig.mcp.observe();
    },
    act: (calls) => rig.mcp.act(calls),
    /** The runs of `program` during some calls. */
    async during(calls, program) {
      rig.system.log = [];
      const text = await rig.act(calls);
      return { text, runs: rig.device.runsOf(program) };
    },
  };
  beforeAll(async () => {
    [rig.server, rig.device] = await Promise.all([startAdbServer(), startStandIn()]);
    await rig.server.attach(rig.device);
    if (mcp) rig.mcp = await connectMcp(ANDROID, rig.server.env);
  });
  beforeEach(() => {
    rig.system = rig.device.reset();
  });
  afterAll(async () => {
    await rig.mcp?.close();
    await rig.server?.stop();
    rig.device?.stop();
  });
  return rig;
}
