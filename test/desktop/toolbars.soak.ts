import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { orders, report, writeSheet, writeText } from '../../bench/desktop/office-files.js';
import { useDesktop } from './desktop.ts';
import { until } from './rig.js';

const desktop = useDesktop();
vi.setConfig({ testTimeout: 900_000 });

const REGISTRY = '/usr/lib/libreoffice/share/registry';
/** These come from the sweep's own Escape key, also in the box of fonts, and from opening a document. */
const INCIDENTAL = /^\.uno:(Escape|Cancel|CharEndPreviewFontName|UpdateInputFields)$/;
/** A button that only opens a list or a window sends no command, and is known by what that shows. */
const LISTS = {
  New: 'Window: Untitled',
  Row: 'Insert Rows Above',
  Column: 'Insert Columns Before',
  'Print Area': 'Edit',
  'Borders (Shift to overwrite)': 'No Borders',
  'Select Function': 'Average',
  'Function Wizard': 'Window: Function Wizard',
  Formula: 'button "Accept"',
  'Expand Formula Bar': 'button "Collapse Formula Bar"',
  Table: 'More Options',
  Field: 'Page Number',
  Symbol: 'More Characters',
};

/** Every label that LibreOffice has for a command. */
function labelsOf(command) {
  const registry = readdirSync(REGISTRY).filter((file) => file.endsWith('.xcd'));
  const nodes = registry.flatMap((file) =>
    readFileSync(join(REGISTRY, file), 'utf8').split(`<node oor:name="${command}"`).slice(1),
  );
  const values = nodes.flatMap((node) => [...node.slice(0, node.indexOf('</node>')).matchAll(/>([^<]+)<\/value>/g)]);
  return values.map(([, label]) => label.replace(/~|\.\.\.$/g, ''));
}

// What was clicked is told by LibreOffice's own log of the commands that it was sent.
test.each([
  ['Calc', 'orders.ods', (path) => writeSheet(path, orders(40)), '.uno:GoToStart'],
  ['Writer', 'report.odt', (path) => writeText(path, report().slice(0, 2)), '.uno:GoToStartOfDoc'],
])("each control of %s's toolbars is the one that a click meets", async (program, file, make, marker) => {
  const running = desktop.rig.launch('libreoffice', [make(join(desktop.rig.home, file))], {
    LO_COLLECT_UIINFO: program,
  });
  const { workspace, act, observe, shows } = await desktop.open();
  const screen = await shows('button "Bold"');
  const toolbars = screen.slice(screen.indexOf('button "New"'), screen.search(/\[\d+\] (table|region) /));
  const controls = [...toolbars.matchAll(/(button|combobox) "([^"]+)"/g)].map(([, role, name]) => ({ role, name }));

  async function backToDocument(name) {
    let isClosed = false;
    for (let turn = 0; turn < 10; turn++) {
      const now = await act('press("Escape")');
      if (now.includes('\nWindow: Untitled')) {
        // Pressed again while that window closes, the key would close the document.
        if (!isClosed) await act('press("Control+w")');
        isClosed = true;
      } else if (now.includes('button "Close Preview"')) await act('click(control("button", "Close Preview"))');
      else if (
        now.includes(`\nWindow: ${file}`) &&
        /(cell|paragraph) "[^\n]* focused|"Name Box" = "\w+:\w+" \[/.test(now)
      )
        return;
    }
    throw new Error(`The document did not come back after "${name}":\n${await observe()}`);
  }

  const clicks = [];
  for (const [at, { role, name }] of controls.entries()) {
    const nth = controls.slice(0, at + 1).filter((other) => other.role === role && other.name === name).length;
    await act('press("Control+Home")');
    const { ok, effects, text } = await workspace.act(`click(control("${role}", "${name}", nth=${nth}))`);
    clicks.push({ role, name, ok, effects, text });
    await backToDocument(name);
  }
  await act('press("Control+Home Control+s")');
  await workspace.act('press("Control+q")');
  await until(() => running.exitCode !== null, 'LibreOffice to end');

  const log = readFileSync(join(desktop.rig.home, '.config/libreoffice/4/uitest', program), 'utf8');
  const commands = [...log.matchAll(/^Send UNO Command \("([^"?]+)/gm)]
    .map(([, command]) => command)
    .filter((command) => !INCIDENTAL.test(command));
  const sent = commands
    .join(' ')
    .split(marker)
    .slice(1, -1)
    .map((part) => part.trim().split(' ')[0]);
  expect(sent).toHaveLength(clicks.length);
  const wrong = clicks.flatMap(({ role, name, ok, effects, text }, at) => {
    const command = sent[at];
    const shown = role === 'combobox' ? new RegExp(`"${name}" = "[^"]*" focused`) : new RegExp(LISTS[name] ?? '^$');
    // Some switches send a command of another name, or none. LibreOffice then shows them as on, under the pointer.
    const isOn = effects.includes(`"${name}" pressed focused`) || effects.includes(`"${name}" checked focused`);
    const isRight = !ok ? !command : isOn || (command ? labelsOf(command).includes(name) : shown.test(text));
    return isRight ? [] : [{ name, command, effects }];
  });
  const refused = clicks.filter(({ ok }) => !ok);
  console.log(`${program}: ${clicks.length} controls, refused: ${refused.map(({ name }) => name).join(', ')}`);
  expect(wrong).toEqual([]);
  expect(clicks.length - refused.length).toBeGreaterThan(40);
});
