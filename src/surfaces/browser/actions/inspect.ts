import type { Effect } from '../../../core/action.ts';
import type { Control } from '../../../core/screen.ts';
import { inspection, isRedacted } from '../../common/inspection.ts';
import type { PageControl } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { about } from '../pointer.ts';
import { wholeText } from './editor-keys.ts';

/** A field's whole text, exactly. */
export async function textOf(target: PageControl): Promise<string> {
  const field = await about(target, target.document.call('takeField', target.key));
  if (!field.isWindowed) return about(target, target.document.call('exactText', target.key));
  const text = await wholeText(target, field);
  if (text === undefined) throw fault('cannot-read', { id: target.id });
  return text;
}

/** `shown` is the control as the screen has it, unless it is out of view. */
export async function inspect(target: PageControl, shown: Control | undefined): Promise<Effect> {
  const { id, document, key } = target;
  const { field, label, text, tooltip, ...rest } = await about(target, document.call('inspect', key));
  const start = shown?.name.replace(/…$/, '');
  const name =
    start !== undefined && start === shown?.name
      ? start
      : ([label, text].find((one) => one?.startsWith(start ?? '') && one) ?? shown?.name ?? '');
  const isHidden = field.isSecret || isRedacted(shown?.value);
  const isAsked = field.isWindowed && !isHidden;
  const value = isHidden ? shown?.value : isAsked ? await textOf(target) : field.value || shown?.value;
  const told = inspection({
    ...rest,
    id,
    role: shown?.role,
    name,
    value,
    text: [name, value].includes(text) ? undefined : text,
    tooltip: tooltip === name ? undefined : tooltip,
    ...(isHidden && { formats: [] }),
  });
  return isAsked ? { ...told, says: [effect('caret-at-end'), ...told.says] } : told;
}
