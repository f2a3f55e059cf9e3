import { choiceArgument, placeArgument } from '../../../core/action.ts';
import { type Control, hasState, type Screen } from '../../../core/screen.ts';
import { defineCall } from '../call.ts';
import { hasControl, isItem } from '../controls.ts';
import type { Traits } from '../driver.ts';
import { COMMAND_KEY, heldKeys } from '../keys.ts';

const hasSelectedItem = hasControl((control) => isItem(control) && hasState(control, 'selected'));

/** A grammar offers keys only where they would add to a selection. */
const keysFor = (screen: Screen, target: Control | undefined): string[] =>
  target && isItem(target) && hasSelectedItem(screen) ? ['Shift', COMMAND_KEY] : [];

export const click = ({ fits, keyboard, swipes }: Traits) =>
  defineCall({
    name: 'click',
    does: 'activate',
    effect: 'change',
    args: { id: placeArgument(fits.click), keys: choiceArgument(swipes ? () => [] : keysFor).optional() },
    run: (driver, { id, keys = '' }) => driver.click(id, heldKeys(keys, keyboard)),
  });
