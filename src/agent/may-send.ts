import type { BoundCall } from './bind-call.ts';

const FILLED_ROLES = ['checkbox', 'radio', 'combobox', 'option', 'textbox', 'searchbox', 'tab'];

/** Whether a call may do what must not be done twice. Reading, moving about and filling in a form do not. */
export function maySend({ action, args, targets }: BoundCall): boolean {
  const { effect, does } = action;
  if (effect !== 'change' || does === 'ask-user' || does === 'select-text') return false;
  if (does === 'enter-text' || does === 'choose') return String(args.text).endsWith('\n');
  const target = targets.get('id');
  return !(does === 'activate' && target && !target.submits && FILLED_ROLES.includes(target.role));
}
