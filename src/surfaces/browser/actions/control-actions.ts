import { z } from 'zod';
import {
  type Action,
  choiceArgument,
  controlArgument,
  defineAction,
  type Effect,
  placeArgument,
} from '../../../core/action.ts';
import { controlById, fieldOrPoint } from '../../../core/find-control.ts';
import { type Control, hasState, isControl, type Point, type Screen } from '../../../core/screen.ts';
import { effect, fault } from '../faults.ts';
import { press } from '../keyboard.ts';
import type { Direction } from '../page/scrolling.ts';
import type { PageDocument } from '../page-document.ts';
import { perform } from '../perform.ts';
import { about, aimAt, click, clickAt, mouse } from '../pointer.ts';
import type { Tab } from '../tab.ts';
import type { PageControl, Workspace } from '../workspace.ts';
import { pickFromCalendar } from './calendar.ts';
import { drag } from './dragging.ts';
import { typeAt, wheelAt } from './point-actions.ts';
import { typeInto } from './typing.ts';
import { allowedFile, upload } from './uploading.ts';

const COMMON_KEYS = ['Enter', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp', 'ArrowLeft', 'ArrowRight', 'Backspace', 'Space'];
const SHORTCUTS = ['Control+a', 'Control+c', 'Control+v'];

const isEnabled = (control: Control): boolean => !hasState(control, 'disabled');
const isScrollable = (control: Control): boolean => hasState(control, 'scrollable');
const isSelect = (control: Control): boolean => control.options !== undefined && isEnabled(control);
const mayHaveCalendar = (control: Control): boolean => control.role === 'textbox' && hasState(control, 'readonly');
const isEditable = (control: Control): boolean => control.editable === true || mayHaveCalendar(control);
const isDraggable = (control: Control): boolean => hasState(control, 'draggable');
const isClickable = (control: Control): boolean =>
  isEnabled(control) &&
  !control.options &&
  !isScrollable(control) &&
  (!control.editable || control.role === 'combobox');

const has = (fits: (control: Control) => boolean) => (screen: Screen) => screen.nodes.filter(isControl).some(fits);

async function select(target: PageControl, option: string): Promise<undefined> {
  const { document, key, id } = target;
  if ((await about(target, document.call('readField', key))).kind !== 'select') throw fault('not-a-select', { id });
  await aimAt(target);
  const missing = await about(target, document.call('chooseOption', key, option));
  if (missing) throw fault('no-option', { id, option, options: missing.options });
}

/** The calls that work a control. */
export function controlActions(workspace: () => Workspace): Action[] {
  const on = (id: number, signal: AbortSignal, act: (target: PageControl) => Promise<Effect> | Promise<void>) => {
    const target = workspace().target(id);
    return perform(workspace(), signal, async () => (await act(target)) ?? undefined);
  };
  const inTab = (signal: AbortSignal, act: (tab: Tab) => Promise<Effect> | Promise<void>) =>
    perform(workspace(), signal, async (tab) => (await act(tab)) ?? undefined);
  const placeOf = (id: number | Point) => (typeof id === 'number' ? workspace().target(id) : id);
  return [
    defineAction({
      name: 'click',
      does: 'activate',
      args: z.object({ id: placeArgument(isClickable) }),
      effect: 'change',
      offered: has(isClickable),
      run({ id }, { signal, screen }) {
        if (typeof id !== 'number') return inTab(signal, (tab) => clickAt(tab, id));
        return on(id, signal, (target) => {
          // Its list would open outside the page, where it cannot be seen or clicked.
          if (screen.nodes.some((node) => node.id === id && node.options))
            throw fault('not-editable', { id, kind: 'select' });
          return click(target);
        });
      },
    }),
    defineAction({
      name: 'type',
      does: 'enter-text',
      args: z.object({ id: placeArgument(isEditable), text: z.string() }),
      effect: 'change',
      offered: has(isEditable),
      run({ id, text }, { signal, screen }) {
        const place = fieldOrPoint(screen, id);
        if (typeof place !== 'number') return inTab(signal, (tab) => typeAt(tab, place, text));
        const field = controlById(screen, place);
        if (field && mayHaveCalendar(field)) return pickFromCalendar(workspace(), place, text, signal);
        return on(place, signal, (target) => typeInto(target, text));
      },
    }),
    defineAction({
      name: 'select',
      does: 'choose',
      args: z.object({
        id: controlArgument(isSelect),
        option: choiceArgument((_, target) => (target?.moreOptions ? undefined : target?.options)),
      }),
      effect: 'change',
      offered: has(isSelect),
      run: ({ id, option }, { signal }) => on(id, signal, (target) => select(target, option)),
    }),
    defineAction({
      name: 'press',
      does: 'send-keys',
      args: z.object({
        keys: choiceArgument(() => [...COMMON_KEYS, ...SHORTCUTS]),
        id: controlArgument(isEnabled).optional(),
      }),
      effect: 'change',
      run({ keys, id }, { signal }) {
        workspace().clipboard.check(keys);
        if (id === undefined) return perform(workspace(), signal, async (tab) => void (await press(tab, keys)));
        return on(id, signal, async (target) => {
          await aimAt(target);
          if (!(await about(target, target.document.call('focus', target.key)))) throw fault('no-focus', { id });
          await press(target.document.tab, keys);
        });
      },
    }),
    defineAction({
      name: 'scroll',
      does: 'scroll',
      args: z.object({
        direction: z.enum(['down', 'up', 'left', 'right', 'bottom', 'top']),
        id: placeArgument(isScrollable).optional(),
      }),
      effect: 'read',
      offered: (screen) =>
        Boolean(screen.above || screen.below) || workspace().scrollsSideways || has(isScrollable)(screen),
      run({ direction, id }, { signal }) {
        if (typeof id === 'object') return inTab(signal, (tab) => wheelAt(tab, id, direction));
        const target = id === undefined ? undefined : workspace().target(id);
        return perform(workspace(), signal, async (tab) => {
          const outcome = target
            ? await about(target, target.document.call('scrollAround', target.key, direction))
            : await scrollPage(workspace(), await tab.main(), direction);
          return outcome === 'moved' ? { changed: true } : { says: [effect('scroll-end', { direction })] };
        });
      },
    }),
    defineAction({
      name: 'hover',
      does: 'hover',
      args: z.object({ id: placeArgument((control) => !control.editable) }),
      effect: 'read',
      offered: has((control) => !control.editable),
      run({ id }, { signal }) {
        const place = placeOf(id);
        return inTab(signal, async (tab) =>
          mouse(tab, 'mouseMoved', 'key' in place ? await aimAt(place, false) : place),
        );
      },
    }),
    defineAction({
      name: 'drag',
      does: 'drag',
      args: z.object({ id: placeArgument(isDraggable), to_id: placeArgument() }),
      effect: 'change',
      offered: has(isDraggable),
      run({ id, to_id }, { signal }) {
        const [from, to] = [placeOf(id), placeOf(to_id)];
        return inTab(signal, (tab) => drag(tab, from, to));
      },
    }),
    defineAction({
      name: 'upload',
      does: 'attach-file',
      args: z.object({ id: controlArgument(isClickable), path: z.string() }),
      effect: 'change',
      offered: (screen) => workspace().settings.allowPath.length > 0 && has(isClickable)(screen),
      run: ({ id, path }, { signal }) =>
        on(id, signal, (target) => upload(target, allowedFile(path, workspace().settings.allowPath))),
    }),
  ];
}

/** Scrolls the page or, if it has nothing to scroll, the first of its frames that has. */
async function scrollPage(workspace: Workspace, main: PageDocument, direction: Direction): Promise<string> {
  for (const document of new Set([main, ...workspace.inView])) {
    const outcome =
      document.isCurrent && document.tab === main.tab ? await document.call('scrollPage', direction) : 'fixed';
    if (outcome !== 'fixed') return outcome;
  }
  return 'fixed';
}
