import type { Effect } from '../../../core/action.ts';
import { focusedControl } from '../../../core/focused-control.ts';
import { type Control, hasState, isControl, type Screen } from '../../../core/screen.ts';
import { fold } from '../../../util/text.ts';
import type { BrowserState } from '../browser-state.ts';
import { fault } from '../faults.ts';
import { observe } from '../observe.ts';
import { click } from '../pointer.ts';
import { Steps } from './steps.ts';
import { typeInto } from './typing.ts';

const OPTIONS_TOLD = 25;

/** Chooses from a list that the page draws, as a person does: opens it, searches it if need be, and clicks the option. */
export function chooseFromDropDown(
  state: BrowserState,
  before: Screen,
  list: Control,
  option: string,
  signal: AbortSignal,
): Promise<Effect> {
  const steps = new Steps(state, signal);
  const isOpen = hasState(list, 'expanded');
  const old = new Set(before.nodes.map(({ id }) => id));
  const look = async () => {
    await steps.settle();
    const screen = await observe(state, signal);
    const options = screen.nodes
      .filter(isControl)
      .filter(({ id, role }) => (role === 'option' || role === 'menuitem') && (isOpen || !old.has(id)));
    return { screen, options, fits: options.filter(({ name }) => fold(name) === fold(option)) };
  };
  return steps.run(async () => {
    if (!isOpen) await click(state.target(list.id));
    let seen = await look();
    const search = focusedControl(seen.screen);
    if (seen.fits.length === 0 && search?.editable && (search.id === list.id || isOpen || !old.has(search.id))) {
      await steps.begin();
      await typeInto(steps, state.target(search.id), option.replaceAll('\n', ' '), {
        append: false,
        filling: undefined,
      });
      seen = await look();
    }
    const [chosen, twin] = seen.fits;
    const options = seen.options.slice(0, OPTIONS_TOLD).map(({ name }) => name);
    if (!chosen || twin) throw fault('not-in-list', { id: list.id, option, options, several: Boolean(twin) });
    await steps.finishWith(() => click(state.target(chosen.id)));
  });
}
