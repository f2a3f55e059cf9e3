import type { TableOrigin } from '../../../core/surface.ts';
import { squeeze } from './dom.ts';

const keys = new Map<Element, string>();

function labelOf(holder: Element): string {
  const headings = [...document.querySelectorAll('h1, h2, h3, h4, h5, h6, [role=heading]')];
  const above = headings.findLast((one) => holder.compareDocumentPosition(one) === Node.DOCUMENT_POSITION_PRECEDING);
  return squeeze(`${document.title} ${(holder.querySelector('caption') ?? above)?.textContent ?? ''}`);
}

/** `goesOn`: this reading starts where the last one of the table ran out of time. */
export function originOf(holder: Element, goesOn: boolean): TableOrigin {
  for (const other of keys.keys()) if (!other.isConnected) keys.delete(other);
  const key = keys.get(holder) ?? Math.random().toString(36).slice(2);
  keys.set(holder, key);
  const isApart = (other: Element) => (other === holder ? goesOn : !other.contains(holder) && !holder.contains(other));
  return { key, apart: [...keys].flatMap(([other, its]) => (isApart(other) ? [its] : [])), label: labelOf(holder) };
}
