import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { usePhone } from '../android/rig/use-phone.ts';
import { useDesktop } from '../desktop/desktop.ts';
import { errand, tempDir } from '../support/cli.ts';

/** Opens a workspace, and gives a shell whose commands must succeed. */
async function opened(surface, env) {
  const place = { env: { ...env, ERRAND_HOME: tempDir() }, cwd: tempDir() };
  onTestFinished(() => errand(['close'], place));
  const sh = async (...args) => {
    const { code, stdout, stderr } = await errand(args, place);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  await sh('open', '--surface', surface);
  /** The kind of the file that it saved, or else its error. */
  const screenshot = async () => {
    const { code, stderr } = await errand(['screenshot', 'screen.png'], place);
    return code ? stderr : readFileSync(join(place.cwd, 'screen.png'), 'latin1').slice(1, 4);
  };
  return { sh, screenshot };
}

describe('a phone', () => {
  const phone = usePhone({ mcp: false });

  test('lasts from one command to the next', async () => {
    const { sh, screenshot } = await opened('android', phone.server.env);
    await sh('act', 'open_app("Notes")', 'click(control("button", "New note"))');
    await sh('act', 'type(control("textbox", "Title"), "Shell")');
    await sh('act', 'click(control("button", "Save"))', 'expect("Shell")');
    expect(phone.system.notes[0].title).toBe('Shell');
    expect(await screenshot()).toBe('PNG');
  });
});

describe('a desktop', () => {
  const desktop = useDesktop();

  test('lasts from one command to the next', async () => {
    const { sh, screenshot } = await opened('desktop', desktop.rig.env);
    expect(await screenshot()).toContain('No window is open');
    await sh('act', 'open_app("Order Form")');
    await sh('act', 'type(1, "Maya")');
    expect(await sh('observe')).toContain('textbox "Name" = "Maya"');
    expect(await screenshot()).toBe('PNG');
  });
});
