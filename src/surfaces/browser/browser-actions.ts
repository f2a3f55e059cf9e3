import { z } from 'zod';
import { type Action, controlArgument } from '../../core/action.ts';
import { hasState, type Screen } from '../../core/screen.ts';
import { type Call, toAction } from '../common/call.ts';
import { doubleClick, rightClick } from '../common/calls/gestures.ts';
import { hover } from '../common/calls/hover.ts';
import { select } from '../common/calls/select.ts';
import { selectText } from '../common/calls/select-text.ts';
import { write } from '../common/calls/write.ts';
import { commonCalls } from '../common/common-calls.ts';
import { type ControlTest, hasControl, isEnabled, isItem, isScrollable } from '../common/controls.ts';
import type { Traits } from '../common/driver.ts';
import { mayHaveCalendar } from './actions/calendar.ts';
import { answerDialog, hasNativeDialog } from './actions/dialog.ts';
import { PAGE_CALLS } from './actions/page-calls.ts';
import { BrowserDriver, defineCall } from './browser-driver.ts';
import type { BrowserState } from './browser-state.ts';
import { KEYBOARD } from './keys.ts';
import { stoppedBy } from './native-dialog.ts';

/** The order in which prompts list these calls, which the benchmarks were measured with. Any other comes after them. */
const ORDER = [
  ...'click type select press scroll hover drag upload find read wait'.split(' '),
  ...'navigate back tabs open_tab switch_tab close_tab dialog'.split(' '),
];

/** The calls that do not need the page, and so work while a dialog has stopped it. */
const TAB_CALLS = /^(tabs|switch_tab|close_tab)$/;

const isClickable: ControlTest = (control) =>
  isEnabled(control) &&
  !control.options &&
  !isScrollable(control) &&
  (!control.editable || control.role === 'combobox');

const canScroll = (screen: Screen): boolean =>
  Boolean(screen.above || screen.below) || hasControl(isScrollable)(screen);

const traitsOf = (state: () => BrowserState): Traits => ({
  keyboard: KEYBOARD,
  fits: {
    click: isClickable,
    type: (control) => control.editable === true || mayHaveCalendar(control),
    scroll: isScrollable,
    drag: (control) => hasState(control, 'draggable'),
  },
  offers: {
    scroll: (screen) => canScroll(screen) || state().scrollsSideways,
    back: () => state().tabs.current?.loading.hasHistory ?? false,
    read: (screen) => canScroll(screen) || Boolean(screen.cut),
  },
});

const MAX_FILES = 100;

const uploadCall = (state: () => BrowserState) =>
  defineCall({
    name: 'upload',
    does: 'attach-file',
    effect: 'change',
    args: { id: controlArgument(isClickable), path: z.union([z.string(), z.array(z.string()).min(1).max(MAX_FILES)]) },
    offered: (screen) => state().settings.allowPath.length > 0 && hasControl(isClickable)(screen),
    run: (driver, { id, path }) => driver.upload(id, [path].flat()),
  });

const rankOf = ({ name }: Action): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);

/** `state` is not called until an action is offered or run, so the actions can be listed with no browser. */
export function browserActions(state: () => BrowserState): Action[] {
  const bind = (call: Call<BrowserDriver>) =>
    toAction(call, (context, work) => work(new BrowserDriver(state(), context)));
  const behindDialog = (action: Action): Action => ({
    ...action,
    offered: (screen) => !hasNativeDialog(screen) && (action.offered?.(screen) ?? true),
    async run(args, context) {
      const dialog = state().tabs.current?.dialog;
      if (dialog && !TAB_CALLS.test(action.name)) throw stoppedBy(dialog);
      return action.run(args, context);
    },
  });
  const calls = [
    ...commonCalls(traitsOf(state)),
    select((control) => control.options !== undefined && isEnabled(control)),
    hover((control) => !control.editable),
    doubleClick(isItem),
    rightClick(isItem),
    selectText,
    write,
    uploadCall(state),
    ...PAGE_CALLS,
  ];
  return [...calls.map(bind).map(behindDialog), bind(answerDialog)].sort((a, b) => rankOf(a) - rankOf(b));
}
