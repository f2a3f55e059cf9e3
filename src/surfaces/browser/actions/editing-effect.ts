import type { Effect } from '../../../core/action.ts';
import type { Screen } from '../../../core/screen.ts';
import type { BrowserState } from '../browser-state.ts';
import { ignore } from '../cdp/connection.ts';
import { effect } from '../faults.ts';

/** Adds what a call did to the selection, the caret and the formatting in the fields of `screen`, which no screen shows. */
export async function withEditing(state: BrowserState, screen: Screen, own: Effect): Promise<Effect> {
  const fields = new Set(screen.nodes.flatMap(({ id, editable }) => (editable ? [id] : [])));
  if (own.navigated || fields.size === 0 || !state.tabs.current?.isLive) return own;
  const documents = state.inView.filter(
    ({ isCurrent, ids }) => isCurrent && [...ids.values()].some((id) => fields.has(id)),
  );
  const changes = await Promise.all(documents.map((document) => document.call('editingChange').catch(ignore)));
  const says = changes.flatMap((change) => (change ? effect('editing', { ...change }) : []));
  return says.length > 0 ? { ...own, says: [...(own.says ?? []), ...says], changed: true } : own;
}
