import { z } from 'zod';
import { type Action, choiceArgument, controlArgument, defineAction, type Effect } from '../../../core/action.ts';
import { type Control, hasState, isControl, type Screen } from '../../../core/screen.ts';
import { effect, fault } from '../faults.ts';
import { press } from '../keyboard.ts';
import type { Direction } from '../page/scrolling.ts';
import type { PageDocument } from '../page-document.ts';
import { perform } from '../perform.ts';
import { about, aimAt, click, mouse } from '../pointer.ts';
import type { Target, Workspace } from '../workspace.ts';
import { drag } from './dragging.ts';
import { typeInto } from './typing.ts';
import { allowedFile, upload } from './uploading.ts';

const COMMON_KEYS = ['Enter', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp', 'ArrowLeft', 'ArrowRight', 'Backspace', 'Space'];
const SHORTCUTS = ['Control+a', 'Control+c', 'Control+v'];

const isEnabled = (control: Control): boolean => !hasState(control, 'disabled');
const isScrollable = (control: Control): boolean => hasState(control, 'scrollable');
const isSelect = (control: Control): boolean => control.options !== undefined && isEnabled(control);
const isEditable = (control: Control): boolean => control.editable === true;
const isDraggable = (control: Control): boolean => hasState(control, 'draggable');
const isClickable = (control: Control): boolean =>
  isEnabled(control) &&
  !control.options &&
  !isScrollable(control) &&
  (!control.editable || control.role === 'combobox');

const has = (fits: (control: Control) => boolean) => (screen: Screen) => screen.nodes.filter(isControl).some(fits);

async function select(target: Target, option: string): Promise<undefined> {
  const { document, key, id } = target;
  if ((await about(target, document.call('readField', key))).kind !== 'select') throw fault('not-a-select', { id });
  await aimAt(target);
  const missing = await about(target, document.call('chooseOption', key, option));
  if (missing) throw fault('no-option', { id, option, options: missing.options });
}

/** The calls that work a control. */
export function controlActions(workspace: () => Workspace): Action[] {
  const on = (id: number, signal: AbortSignal, act: (target: Target) => Promise<Effect> | Promise<void>) => {
    const target = workspace().target(id);
    return perform(workspace(), signal, async () => (await act(target)) ?? undefined);
  };
  return [
    defineAction({
      name: 'click',
      args: z.object({ id: controlArgument(isClickable) }),
      effect: 'change',
      offered: has(isClickable),
      run: ({ id }, { signal, screen }) =>
        on(id, signal, (target) => {
          // Its list would open outside the page, where it cannot be seen or clicked.
          if (screen.nodes.some((node) => node.id === id && node.options))
            throw fault('not-editable', { id, kind: 'select' });
          return click(target);
        }),
    }),
    defineAction({
      name: 'type',
      args: z.object({ id: controlArgument(isEditable), text: z.string() }),
      effect: 'change',
      offered: has(isEditable),
      run: ({ id, text }, { signal }) => on(id, signal, (target) => typeInto(target, text)),
    }),
    defineAction({
      name: 'select',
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
      args: z.object({
        keys: choiceArgument(() => [...COMMON_KEYS, ...SHORTCUTS]),
        id: controlArgument(isEnabled).optional(),
      }),
      effect: 'change',
      run({ keys, id }, { signal }) {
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
      args: z.object({
        direction: z.enum(['down', 'up', 'left', 'right']),
        id: controlArgument(isScrollable).optional(),
      }),
      effect: 'read',
      offered: (screen) =>
        Boolean(screen.above || screen.below) || workspace().scrollsSideways || has(isScrollable)(screen),
      run({ direction, id }, { signal }) {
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
      args: z.object({ id: controlArgument((control) => !control.editable) }),
      effect: 'read',
      offered: has((control) => !control.editable),
      run: ({ id }, { signal }) =>
        on(id, signal, async (target) => mouse(target.document.tab, 'mouseMoved', await aimAt(target, false))),
    }),
    defineAction({
      name: 'drag',
      args: z.object({ id: controlArgument(isDraggable), to_id: controlArgument() }),
      effect: 'change',
      offered: has(isDraggable),
      run: ({ id, to_id }, { signal }) => on(id, signal, (target) => drag(target, workspace().target(to_id))),
    }),
    defineAction({
      name: 'upload',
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
