import type { Bounds, Screen } from '../../../core/screen.ts';
import type { ControlIds } from './control-ids.ts';
import type { DeviceState } from './device-state.ts';
import { drawingsIn } from './drawings.ts';
import { type Entry, listViews } from './list-views.ts';
import type { Dump } from './parse-dump.ts';

/** One dump, as the agent sees it and as the driver acts on it. */
export interface Snapshot {
  screen: Screen;
  entries: Entry[];
  dump: Dump;
  state: DeviceState;
}

/** Half of a split screen still spans the display one way. */
const floats = (window: Bounds, display: Bounds): boolean =>
  window.width < display.width * 0.99 && window.height < display.height * 0.8;

export function makeSnapshot(dump: Dump, state: DeviceState, ids: ControlIds, typingInto?: number): Snapshot {
  const [root] = dump.roots;
  const [focusedPackage = '', activity = ''] = state.window?.split('/') ?? [];
  const location = root?.package || focusedPackage;
  const title = location === focusedPackage ? activity.replace(/^.*[.$]/, '') : '';
  const { entries, cut } = listViews(dump.roots);
  ids.assign(entries, `${location}/${title}`, typingInto);

  const facts = [
    state.keyboardShown ? 'keyboard shown' : 'keyboard hidden',
    state.secure && 'secure window',
    state.date,
  ];
  const screen: Screen = {
    kind: 'App',
    title,
    location,
    facts: facts.filter((fact) => typeof fact === 'string'),
    nodes: entries.map(({ node }) => node),
  };
  if (cut) screen.cut = cut;
  const drawings = entries.length > 0 ? drawingsIn(dump.roots, entries) : dump.roots.map(({ bounds }) => bounds);
  if (drawings.length > 0) screen.drawings = drawings;
  if (drawings.length > 0 || entries.length === 0) screen.drawn = true;
  if (root && state.display && floats(root.bounds, state.display)) screen.front = { kind: 'dialog', text: '' };
  return { screen, entries, dump, state };
}
