import { expect, test } from 'vitest';
import { readPng } from '../support/pictures.ts';
import { useDesktop } from './desktop.ts';

const desktop = useDesktop();

test('a frozen program is named, and the others stay usable', async () => {
  const [own, other] = [await desktop.open(), await desktop.open({ desktopBackend: 'xa11y' })];
  await other.observe();
  await own.act('open_app("Qt Order Form")');
  await own.act('open_app("Order Form")');
  const { screen } = await own.workspace.observe();
  const frozen = desktop.rig.pids()[1];
  process.kill(frozen, 'SIGSTOP');
  const [direct, throughXa11y] = await Promise.all([own.observe(), other.observe()]);
  expect(direct).toMatch(/"gtk-form" is not responding.*switch_window to "Parcel"/);
  expect(throughXa11y).toContain('A program is not responding');
  const { bounds } = screen.nodes.find(({ name }) => name === 'Help');
  expect(readPng(await own.workspace.screenshot()).width).toBeGreaterThanOrEqual(bounds.x + bounds.width);
  expect(await own.act('switch_window("Parcel")')).toContain('combobox "Delivery"');
  process.kill(frozen, 'SIGCONT');
  // That window holds 10,000 rows, which xa11y can only read all at once.
  expect(await other.shows('combobox "Delivery"')).toMatch(/a list is too long to read|Cut: \d+ more/);
});

test('through xa11y, find and read say that a list of 10,000 rows is too long, and the rest stays usable', async () => {
  desktop.rig.launch('gtk-form', ['rows']);
  const { shows, refused } = await desktop.open({ desktopBackend: 'xa11y' });
  expect(await shows('a list is too long to read')).toContain('Ready');
  for (const call of ['find("Part 1777")', 'read()']) expect(await refused(call)).toMatch(/too many rows/);
});
