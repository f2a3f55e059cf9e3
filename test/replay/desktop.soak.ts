import { expect, onTestFinished, test } from 'vitest';
import { control, useDesktop } from '../desktop/desktop.ts';
import { errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';

const desktop = useDesktop();

test('a sum in the calculator replays with another figure', async () => {
  const keys = [...'6×7='].map((key) => `click(${control('button', key)})`);
  const model = await mockModel([action('open_app("calculator")'), action(...keys), action('done("42")')]);
  onTestFinished(model.close);
  const options = { cwd: tempDir(), env: { ...desktop.rig.env, ERRAND_HOME: tempDir() } };
  expect((await errand(['run', 'Multiply 6 by 7', '--surface', 'desktop', ...model.args], options)).code).toBe(0);
  const { stdout: script } = await errand(['runs', 'export', 'last', '--set', 'factor=6'], options);
  await desktop.rig.endPrograms();

  const cwd = tempDir({ 'sum.py': script });
  const { code, stderr } = await errand(['replay', 'sum.py', '--set', 'factor=9'], { ...options, cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining('= "63"')]);
});
