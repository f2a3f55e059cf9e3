import type { ActionContext, Effect } from '../core/action.ts';
import { ErrandError } from '../core/errors.ts';
import type { Surface } from '../core/surface.ts';

/** Replaces a field's text through the surface's own `type`, without ever pressing Enter. */
export function fillField(surface: Surface, id: number, text: string, context: ActionContext): Promise<Effect> {
  const type = surface.actions.find((action) => action.name === 'type');
  if (!type) throw new ErrandError('surface', `The ${surface.name} surface cannot type.`);
  return type.run({ id, text: text.replace(/\r?\n$/, '\r') }, context);
}
