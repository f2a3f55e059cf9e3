import type { Effect } from '../../../core/action.ts';
import { printNode } from '../../../core/print-screen.ts';
import { shorten } from '../../../util/text.ts';
import { MATCHES_SHOWN } from '../../common/text.ts';
import { effect, fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { scrollThrough } from './scrolling.ts';

/** Each swipe costs a dump. */
const MAX_SWIPES = 12;

const fold = (text: string): string => text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** A dump holds only what is in view, so this scrolls: down to the end, then up past where it began. */
export async function findText(phone: Phone, text: string): Promise<Effect> {
  const search = ({ screen }: Snapshot): Effect | undefined => {
    const matches = screen.nodes
      .filter(({ name, value = '' }) => fold(`${name} ${value}`).includes(fold(text)))
      .slice(0, MATCHES_SHOWN)
      .map((node) => shorten(printNode(node), 160));
    return matches.length ? { says: [effect('found', { matches })] } : undefined;
  };
  let latest = await phone.current();
  const here = search(latest);
  if (here) return here;

  let limit = MAX_SWIPES;
  for (const direction of ['down', 'up'] as const) {
    let swipes = 0;
    for await (latest of scrollThrough(phone, latest, direction, { limit })) {
      swipes++;
      const found = search(latest);
      if (found) return found;
    }
    if (swipes === limit) throw fault('not-found', { text, stopped: direction });
    limit += swipes;
  }
  throw fault('not-found', { text });
}
