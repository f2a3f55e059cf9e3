import { type Action, placeArgument } from '../../core/action.ts';
import { callsOver, toAction } from '../common/call.ts';
import { openApp } from '../common/calls/open-app.ts';
import { commonCalls } from '../common/common-calls.ts';
import { type ControlTest, isEnabled, isScrollable, takesText } from '../common/controls.ts';
import type { Traits } from '../common/driver.ts';
import { KEYBOARD } from './act/keys.ts';
import type { AndroidDriver } from './android-driver.ts';

const isTouchable: ControlTest = (control) => isEnabled(control) && !['list', 'region'].includes(control.role);

const TRAITS: Traits = {
  keyboard: KEYBOARD,
  fits: {
    click: isTouchable,
    type: takesText,
    scroll: (control) => isScrollable(control) || control.role === 'slider',
    drag: isTouchable,
  },
  swipes: true,
};

const defineCall = callsOver<AndroidDriver>();

const longPress = defineCall({
  name: 'long_press',
  does: 'gesture',
  effect: 'change',
  args: { id: placeArgument(isTouchable) },
  run: (driver, { id }) => driver.longPress(id),
});

const home = defineCall({
  name: 'home',
  does: 'switch-view',
  effect: 'leave',
  args: {},
  run: (driver) => driver.press('Home'),
});

export const androidActions = (driver: () => AndroidDriver): Action[] =>
  [...commonCalls(TRAITS), openApp, longPress, home].map((call) =>
    toAction<AndroidDriver>(call, ({ signal }, work) => work(driver().until(signal))),
  );
