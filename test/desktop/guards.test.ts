import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { ANY, said } from '../support/prompts.ts';
import { control, useDesktop } from './desktop.ts';
import { startRig } from './rig.js';

const desktop = useDesktop({ size: '2560x1200' });
const { library } = desktop;

async function pictureOf(workspace) {
  const { width, height, data } = PNG.sync.read(Buffer.from(await workspace.screenshot()));
  const lightAt = (x, y) => data[(y * width + x) * 4 + 1];
  return { width, height, lightAt };
}

test('--allow-app hides other programs, and keeps keys away from them', async () => {
  const [free, limited] = [await desktop.open(), await desktop.open({ allowApp: 'Qt Order Form' })];
  await free.act('open_app("Order Form")');
  expect(await limited.observe()).toBe('Window: none is open');
  expect(await limited.refused('press("x")')).toMatch(said('errors/desktop/no-window'));
  expect(await limited.refused('open_app("mousepad")')).toContain('Allowed: "Qt Order Form".');
  expect(await limited.act('open_app("qt-form")')).toContain('Window: Parcel | qt-form\n');
  expect(await limited.refused('switch_window("Order")')).toContain('Open now: "Parcel".');
  expect(await limited.refused('press("Alt+Tab")')).toMatch(said('errors/desktop/system-keys'));

  await free.observe();
  await free.act('switch_window("Order")');
  expect(await limited.act('press("x")')).toContain('"Name" = "x"');
  expect(await free.act('open_app("Order Form")')).toContain('textbox "Name" focused');

  await free.act(`right_click(${control('button', 'Apple')})`);
  expect(await limited.refused('press("y")')).toMatch(/has the keyboard|would not come to the front/);
});

test('a window that stays on top is neither clicked nor pictured', async () => {
  const free = await desktop.open();
  await free.act('open_app("Qt Order Form")');
  desktop.rig.launch('gtk-form', ['above'], { LEFT: '260' });
  await free.shows('button "Apple"');

  const workspace = await library({ allowApp: ['qt-form'] }).open();
  await workspace.observe();
  const { ok, effects } = await workspace.act(`click(${control('combobox', 'Delivery')})`);
  expect([ok, effects]).toEqual([false, expect.stringMatching(said('errors/desktop/covered'))]);
  const { width, lightAt } = await pictureOf(workspace);
  expect(lightAt(4, 150)).toBeGreaterThan(200);
  expect(lightAt(width - 4, 150)).toBe(0);
});

test.each([
  ['gtk-form', { GDK_SCALE: '2', LEFT: '700' }, ['checkbox', 'Gift wrap'], '"Gift wrap" checked'],
  ['qt-form', { QT_SCALE_FACTOR: '1.5' }, ['checkbox', 'Gift wrap'], '"Gift wrap" checked'],
  ['gnome-calculator', { GDK_SCALE: '2' }, ['button', '9'], 'textbox "" = "9"'],
])('clicks land and bounds fit the picture in %s with %o', async (program, env, [role, name], result) => {
  desktop.rig.launch(program, [], env);
  const workspace = await library().open();
  await expect.poll(async () => (await workspace.observe()).text, { timeout: 30_000 }).toContain(`${role} "${name}"`);
  const { text, screen } = await workspace.act(`click(${control(role, name)})`);
  expect(text).toContain(result);
  const { width, height } = await pictureOf(workspace);
  const boxes = screen.nodes.map(({ bounds }) => bounds);
  expect(Math.min(...boxes.map(({ x }) => x))).toBeLessThan(50);
  expect(width - Math.max(...boxes.map((box) => box.x + box.width))).toBeLessThan(50);
  expect(height - Math.max(...boxes.map((box) => box.y + box.height))).toBeLessThan(50);
});

test('in a window that starts left of the screen, what shows is clicked and the rest is refused', async () => {
  desktop.rig.launch('gtk-form', ['aside']);
  const workspace = await library().open();
  const left = async () => (await workspace.observe()).screen.nodes.find(({ name }) => name === 'Apple')?.bounds.x;
  await expect.poll(left, { timeout: 30_000 }).toBeLessThan(0);
  expect((await workspace.act(`click(${control('button', 'Apple')})`)).effects).toContain('outside the screen');
  expect((await workspace.act(`click(${control('button', 'Help')})`)).text).toContain('Over help');
});

test('open_app starts only installed programs, by name, and says when one fails', async () => {
  const entry = '[Desktop Entry]\nType=Application\nName=Broken\nExec=no-such-program\n';
  writeFileSync(join(desktop.rig.env.XDG_DATA_HOME, 'applications/broken.desktop'), entry);
  const { refused } = await desktop.open();
  const mark = join(desktop.rig.home, 'mark');
  expect(await refused(`open_app("mousepad; touch ${mark}")`)).toMatch(
    said('errors/desktop/no-such-app', { name: `mousepad; touch ${ANY}`, programs: [], more: false }),
  );
  expect(await refused('open_app("calculater")')).toContain('Did you mean "Calculator"?');
  expect(await refused('open_app("broken")')).toMatch(/"Broken" did not start.*ENOENT/);
  expect([existsSync(mark), desktop.rig.pids()]).toEqual([false, []]);
});

test('the desktop serves one run at a time', async () => {
  const agent = library();
  const first = await agent.open();
  await expect(agent.open()).rejects.toThrow('in use by another run');
  await first.close();
  expect((await (await agent.open()).observe()).text).toBe('Window: none is open');
});

test('a missing display or bus is named, by observe and by doctor', async () => {
  const refusal = (env) => {
    const agent = library();
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    return agent.open().catch(({ kind, message }) => [kind, message]);
  };
  const missing = join(tempDir(), 'nothing');
  // No program has started the accessibility bus on a new rig.
  const bare = await startRig();
  onTestFinished(() => bare.stop());
  for (const [env, words] of [
    [{ ...bare.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${missing}` }, 'There is no accessibility bus'],
    [{ DISPLAY: 'nonsense' }, 'Cannot open the display "nonsense"'],
    [{ AT_SPI_BUS_ADDRESS: `unix:path=${missing}` }, 'Cannot reach the accessibility bus'],
  ]) {
    expect(await refusal(env)).toEqual(['setup', expect.stringContaining(words)]);
  }
  const env = { ...desktop.rig.env, DISPLAY: undefined, PATH: missing, ERRAND_BROWSER: missing };
  const [observed, doctor] = await Promise.all(
    ['observe', 'doctor'].map((name) => errand([name, '--surface', 'desktop'], { env })),
  );
  expect(observed).toMatchObject({ code: 2, stderr: expect.stringContaining('DISPLAY is not set') });
  expect(doctor).toMatchObject({ code: 2, stdout: expect.stringMatching(/missing +There is no display/) });
});
