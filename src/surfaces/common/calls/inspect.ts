import { controlArgument } from '../../../core/action.ts';
import { hasState } from '../../../core/screen.ts';
import { defineCall } from '../call.ts';

export const inspect = () =>
  defineCall({
    name: 'inspect',
    does: 'report',
    effect: 'read',
    args: {
      id: controlArgument((control) => hasState(control, 'partial') || `${control.name}${control.value}`.includes('…')),
    },
    run: (driver, { id }, screen) => driver.inspect(id, screen),
  });
