import { areaOf, holds } from '../../page/geometry.ts';
import type { Deed } from '../report.ts';
import { beginTrail, hoversFor } from './hovers.ts';
import {
  controlOf,
  correct,
  describe,
  modifiersOf,
  page,
  report,
  retract,
  type SeenControl,
  type Sight,
  sight,
  targetOf,
} from './steps.ts';
import { endTyping, kindOf, typeDeed } from './typing.ts';

/** A hand that clicks moves less than this. */
const DRAG_PX = 12;

interface Press {
  id: number;
  element: Element;
  control: SeenControl | undefined;
  view: Sight;
  x: number;
  y: number;
}

let presses: Press[] = [];
let isDown = false;

function clickDeed(event: PointerEvent, element: Element, control: SeenControl | undefined): Deed {
  const isOnScrollbar = element.clientWidth > 0 && event.offsetX > element.clientWidth && !control;
  if (isOnScrollbar || element.closest('select') || control?.node.states?.includes('disabled'))
    return { kind: 'nothing' };
  if (!control || element instanceof HTMLCanvasElement)
    return { kind: 'stray', text: `A click on ${describe(element)}` };
  if (event.button === 2) return { kind: 'call', name: 'right_click', keys: [control.key] };
  // The middle button opens a link in a new tab, as Control does.
  const held = event.button === 1 ? 'Control' : modifiersOf(event).join('+');
  return { kind: 'call', name: 'click', keys: [control.key], ...(held && { keywords: { keys: held } }) };
}

/** Pages act on the press as well as on the click, so the press is what is named. */
export function onPointerDown(event: PointerEvent): void {
  const element = targetOf(event);
  if (!element || event.button > 2) return;
  endTyping();
  const view = sight();
  const control = controlOf(view, element);
  for (const { key } of control ? hoversFor(control.element, view) : [])
    report({ kind: 'call', name: 'hover', keys: [key] }, view);
  const id = report(clickDeed(event, element, control), view);
  presses = [...presses.slice(-1), { id, element, control, view, x: event.clientX, y: event.clientY }];
  isDown = true;
  beginTrail(control?.element);
}

/** What lies under the pointer by now is most often the dragged thing, so the screen from before is asked. */
function dragDeed({ control, view, element }: Press, { clientX: x, clientY: y }: MouseEvent): Deed {
  const [onto] = view.controls
    .filter((one) => one !== control && holds(one.box, { x, y }))
    .sort((a, b) => areaOf(a.box) - areaOf(b.box));
  if (!control?.node.states?.includes('draggable')) return { kind: 'stray', text: `A drag of ${describe(element)}` };
  if (onto) return { kind: 'call', name: 'drag', keys: [control.key, onto.key] };
  return { kind: 'gap', text: `"${control.node.name}" was dragged to a place that is no control.`, matters: true };
}

export function onPointerUp(event: PointerEvent): void {
  const press = presses.at(-1);
  if (!press || !isDown) return;
  isDown = false;
  const { id, control, x, y } = press;
  const point = { x: event.clientX, y: event.clientY };
  if (control?.node.role === 'slider' && kindOf(control.element) === 'stepper') {
    correct(id, typeDeed(control.element, control.key));
    return;
  }
  if (Math.hypot(point.x - x, point.y - y) < DRAG_PX || control?.node.editable) return;
  const isDraggable = control?.node.states?.includes('draggable');
  if (!isDraggable && String(getSelection())) {
    retract(id);
    return;
  }
  const hasLeft = !control || !holds(control.box, point) || control.element instanceof HTMLCanvasElement;
  if (hasLeft && !press.element.closest('select')) correct(id, dragDeed(press, event));
}

/** The browser has taken the pointer over, to scroll or to drag. */
export function onPointerCancel(): void {
  const press = presses.at(-1);
  if (press && isDown) retract(press.id);
  isDown = false;
}

let dragged: Press | undefined;

export function onDragStart(): void {
  dragged = presses.at(-1);
}

export function onDrop(event: DragEvent): void {
  if (dragged) correct(dragged.id, dragDeed(dragged, event));
  else {
    const text = `Something from outside the page was dropped on ${describe(targetOf(event))}.`;
    report({ kind: 'gap', text, matters: true }, sight());
  }
}

export function onDragEnd(): void {
  dragged = undefined;
}

export function onDoubleClick(): void {
  const [first, second] = presses;
  if (!first?.control || !second || !page.encloses(first.control.element, second.element)) return;
  // Two quick clicks on a box are two turns of it.
  if (/checkbox|switch|radio/.test(first.control.node.role) || first.element.closest('select')) return;
  correct(first.id, { kind: 'call', name: 'double_click', keys: [first.control.key] });
  retract(second.id);
  presses = [];
}
