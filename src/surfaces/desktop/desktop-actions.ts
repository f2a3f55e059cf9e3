import { z } from 'zod';
import { type Action, choiceArgument } from '../../core/action.ts';
import { focusedControl } from '../../core/focused-control.ts';
import type { Screen } from '../../core/screen.ts';
import { callsOver, toAction } from '../common/call.ts';
import { doubleClick, rightClick } from '../common/calls/gestures.ts';
import { hover } from '../common/calls/hover.ts';
import { openApp } from '../common/calls/open-app.ts';
import { select } from '../common/calls/select.ts';
import { selectText } from '../common/calls/select-text.ts';
import { write } from '../common/calls/write.ts';
import { commonCalls } from '../common/common-calls.ts';
import { isEnabled, isScrollable, takesText } from '../common/controls.ts';
import type { Traits } from '../common/driver.ts';
import { KEYBOARD } from './act/parse-keys.ts';
import { refreshStale } from './act/scroll.ts';

import type { Desktop } from './desktop.ts';
import { type DesktopDriver, desktopDriver } from './desktop-driver.ts';
import { otherWindowsOn } from './see/other-windows.ts';

const inWindow = (screen: Screen): boolean => screen.location !== '';

const TRAITS: Traits = {
  keyboard: KEYBOARD,
  fits: { click: isEnabled, type: takesText, scroll: isScrollable, drag: isEnabled },
  offers: { scroll: inWindow, back: inWindow, read: inWindow },
};

const defineCall = callsOver<DesktopDriver>();

const switchWindow = defineCall({
  name: 'switch_window',
  does: 'switch-view',
  effect: 'leave',
  args: { title: choiceArgument(otherWindowsOn) },
  offered: (screen) => otherWindowsOn(screen).length > 0,
  run: (driver, { title }) => driver.switchWindow(title),
});

const openFile = defineCall({
  name: 'open_file',
  does: 'switch-view',
  effect: 'leave',
  args: { path: z.string().trim().min(1) },
  run: (driver, { path }) => driver.openFile(path),
});

export const desktopActions = (desktop: () => Desktop): Action[] =>
  [
    ...commonCalls(TRAITS),
    openApp,
    openFile,
    switchWindow,
    doubleClick(isEnabled),
    rightClick(isEnabled),
    select((control) => isEnabled(control) && control.role === 'combobox'),
    selectText,
    hover(isEnabled),
    { ...write, offered: (screen: Screen) => Boolean(focusedControl(screen)?.editable) },
  ].map((call) =>
    toAction<DesktopDriver>(call, ({ signal, screen }, work) =>
      desktop().perform(async () => {
        const effect = await work(desktopDriver(desktop(), screen));
        await refreshStale(desktop()).catch(desktop().unlessRefused);
        return effect;
      }, signal),
    ),
  );
