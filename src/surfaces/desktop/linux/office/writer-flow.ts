import type { Flow, Passage } from '../../backend.ts';
import { parseAddress } from '../../sheet/sheet.ts';
import type { Accessible } from '../accessible.ts';

const [FLOWS_TO, FLOWS_FROM] = [10, 11];
const TABLE_CELL = 56;

async function passageOf(paragraph: Accessible, document: Accessible): Promise<Passage> {
  const [text = '', parent] = await Promise.all([paragraph.text(), paragraph.parent()]);
  const passage = { handle: paragraph.handle, text };
  if (!parent || parent.handle === document.handle) return passage;
  const [role, name, table] = await Promise.all([parent.call('Accessible', 'GetRole'), parent.name(), parent.parent()]);
  const place = role === TABLE_CELL ? parseAddress(name) : undefined;
  return place ? { ...passage, row: `${table?.handle} ${place.row}`, column: place.column } : passage;
}

/** Writer has in its tree only the paragraphs in view, but each of them names the one before it and the one after. */
export async function readFlow(document: Accessible, start: Accessible | undefined, ms: number): Promise<Flow> {
  if (!start) return { passages: [], isWhole: false };
  const deadline = performance.now() + ms;
  const seen = new Set([start.handle]);
  let isWhole = true;
  async function follow(from: Accessible, relation: number): Promise<Passage[]> {
    const passages: Passage[] = [];
    for (let next = await from.related(relation); next && !seen.has(next.handle); ) {
      if (performance.now() > deadline) {
        isWhole = false;
        break;
      }
      seen.add(next.handle);
      const [passage, after] = await Promise.all([passageOf(next, document), next.related(relation)]);
      passages.push(passage);
      next = after;
    }
    return passages;
  }
  const [before, own, after] = await Promise.all([
    follow(start, FLOWS_FROM),
    passageOf(start, document),
    follow(start, FLOWS_TO),
  ]);
  return { passages: [...before.reverse(), own, ...after], isWhole };
}
