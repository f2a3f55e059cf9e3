import type { Item } from '../../page/item.ts';
import type { Seen } from '../../page/look.ts';
import type { shared } from '../../page/shared.ts';
import { type Deed, type Report, STEP_REPORT } from '../report.ts';

const world = globalThis as unknown as { errandShared: typeof shared; [STEP_REPORT]?: (report: string) => void };

/** The driver's own code, so that a control has the name here that it has on a screen. */
export const page = world.errandShared;

export type SeenControl = Item & { key: number };

export interface Sight {
  seen: Seen;
  controls: SeenControl[];
}

export function sight(): Sight {
  const seen = page.look({});
  const controls = page.latest.items.flatMap((item, index) => {
    const key = seen.nodes[index]?.key;
    return key && item.kind === 'control' ? { ...item, key } : [];
  });
  return { seen, controls };
}

/** The control that an element is, is a part of, or labels. */
export function controlOf({ controls }: Sight, element: Element | null | undefined): SeenControl | undefined {
  const itself = (one: Element | null) => controls.find((control) => !control.isArea && control.element === one);
  const standsFor = (one: Element) =>
    itself(one) ??
    (one instanceof HTMLLabelElement ? itself(one.control) : undefined) ??
    [...((one as HTMLInputElement).labels ?? [])].map(itself).find(Boolean);
  const found = page.closest(element ?? null, (one) => standsFor(one) !== undefined);
  return found && standsFor(found);
}

/** For a person to know an element by, where it is no control. */
export function describe(element: Element | null | undefined): string {
  const text = element?.textContent?.replace(/\s+/g, ' ').trim() ?? '';
  const words = text.length <= 60 && !(element as HTMLElement | null)?.isContentEditable ? text : '';
  return words ? `"${words}"` : `a <${element?.localName ?? 'html'}> element`;
}

export const send = (report: Report): void => world[STEP_REPORT]?.(JSON.stringify(report));

let lastId = 0;

export const newId = (): number => ++lastId;

export function report(deed: Deed, view?: Sight, id = newId()): number {
  send({ id, deed, seen: view?.seen });
  return id;
}

export const correct = (id: number, deed: Deed): void => send({ id, deed });

export const retract = (id: number): void => correct(id, { kind: 'nothing' });

export const modifiersOf = ({ ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): string[] =>
  Object.entries({ Control: ctrlKey, Alt: altKey, Meta: metaKey, Shift: shiftKey }).flatMap(([name, isDown]) =>
    isDown ? name : [],
  );

/** The innermost element that an event is for. A closed shadow root hides it from the event's path. */
export function targetOf(event: Event): Element | undefined {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return undefined;
  const inner =
    event instanceof MouseEvent && (event.detail > 0 || event.type !== 'click')
      ? page.elementAt({ x: event.clientX, y: event.clientY })
      : page.focusedElement();
  return inner && !first.contains(inner) && page.encloses(first, inner) ? inner : first;
}
