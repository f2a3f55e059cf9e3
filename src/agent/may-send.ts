import type { BoundCall } from './bind-call.ts';

const FILLING_CALLS = ['type', 'type_secret', 'select', 'ask_user'];
const FILLED_ROLES = ['checkbox', 'radio', 'combobox', 'option', 'textbox', 'searchbox', 'tab'];

/** Whether a call may do what must not be done twice. Reading, moving about and filling in a form do not. */
export function maySend({ action, args, targets }: BoundCall): boolean {
  if (action.effect !== 'change') return false;
  if (FILLING_CALLS.includes(action.name)) return String(args.text).endsWith('\n');
  const target = targets.get('id');
  return !(action.name === 'click' && target && !target.submits && FILLED_ROLES.includes(target.role));
}
