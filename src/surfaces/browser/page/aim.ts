import { shorten } from '../../../util/text.ts';
import { keepListening } from '../hooks/channel.ts';
import { closest, elementAt, encloses, nextFrame, styleOf, textPieces, viewport } from './dom.ts';
import { contentBoxOf } from './frames.ts';
import { areaOf, boxOf, holds, intersect, isVisibleSize, type Point, pointsIn } from './geometry.ts';
import { latest, look, resolve } from './look.ts';
import { codeName, givenName } from './names.ts';
import { explicitRole, inputBehind, isDisabled, widgetRole } from './roles.ts';

export type Miss = { miss: 'stale' | 'hidden' | 'disabled' } | { miss: 'covered'; cover: string };
export type Aim = (Point & { scrolled: boolean }) | Miss;

const CLICK_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'contextmenu'];

/** Whether a click on `hit` goes to `target`, and not to another control inside it. */
function reaches(hit: Element, target: Element, isStrict: boolean): boolean {
  const label = closest(hit, (element) => element.localName === 'label') as HTMLLabelElement | undefined;
  if (label?.control === target || (target as HTMLLabelElement).control === hit) return true;
  if (!encloses(target, hit)) return isSlottedInto(hit, target) || isSkinOf(hit, target);
  // A link that only draws its tab or menu item is the very part that listens.
  const isOther = (element: Element) =>
    widgetRole(element) !== undefined && !/presentation|none/.test(explicitRole(element));
  return !isStrict || closest(hit, (element) => element === target || isOther(element)) === target;
}

/** A drawn box or placeholder that lies on an input, in a wrapper of about its size, and passes clicks on to it. */
function isSkinOf(hit: Element, target: Element): boolean {
  const wrapper = target.parentElement;
  if (target.localName !== 'input' || !wrapper || wrapper === hit || !wrapper.contains(hit) || widgetRole(hit))
    return false;
  const limit = target.getBoundingClientRect().height * 2;
  return [wrapper, hit].every((element) => element.getBoundingClientRect().height <= limit);
}

/** A hit on text that is slotted into a component names the component, not the part that holds the slot. */
const isSlottedInto = (hit: Element, target: Element): boolean =>
  (target.getRootNode() as ShadowRoot).host === hit && target.querySelector('slot') !== null;

export function pointOn(target: Element, isStrict: boolean): Point | undefined {
  const parts = [...target.getClientRects(), ...[...target.children].slice(0, 3).map((c) => c.getBoundingClientRect())];
  const boxes = parts.map((rect) => intersect(rect, viewport())).filter(isVisibleSize);
  return boxes
    .slice(0, 6)
    .flatMap(pointsIn)
    .find((point) => {
      const hit = elementAt(point);
      return hit && reaches(hit, target, isStrict);
    });
}

function coverAt(point: Point | undefined, target: Element): Miss {
  const hit = point && elementAt(point);
  if (!hit || encloses(hit, target)) return { miss: 'hidden' };
  const isLayer = (element: Element): boolean => /fixed|absolute|sticky/.test(styleOf(element).position);
  const layer = closest(hit, (element) => isLayer(element) && !encloses(element, target)) ?? hit;
  const isBackdrop = areaOf(boxOf(layer)) > areaOf(viewport()) * 0.9 || hit.closest('dialog, [role$=dialog]');
  const asked = isBackdrop && look({ clip: latest.clip }).front?.text;
  const cover = asked || givenName(layer).name || textPieces(layer, 2).join(' ') || codeName(layer);
  return { miss: 'covered', cover: shorten(cover, 160) };
}

/** Scrolls a control into view if need be, and finds a point where the pointer reaches it. */
export async function aim(key: number, mustBeEnabled: boolean): Promise<Aim> {
  let target = resolve(key);
  if (!target) return { miss: 'stale' };
  if (mustBeEnabled && isDisabled(inputBehind(target) ?? target)) return { miss: 'disabled' };
  const point = pointOn(target, true);
  if (point) return { ...point, scrolled: false };
  const before = target.getBoundingClientRect();
  target.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  target = resolve(key);
  if (!target) return { miss: 'stale' };
  const rect = target.getBoundingClientRect();
  const found = pointOn(target, true) ?? pointOn(target, false);
  if (found) return { ...found, scrolled: rect.top !== before.top || rect.left !== before.left };
  const box = intersect(rect, viewport());
  return coverAt(isVisibleSize(box) ? pointsIn(box)[0] : undefined, target);
}

/** Turns a point in a frame into one in this document, scrolling it into view if need be. */
export async function aimThrough(frameKey: number, inner: Point): Promise<Aim> {
  const frame = resolve(frameKey);
  if (!frame) return { miss: 'stale' };
  const locate = (): Point => {
    const { x, y, scale } = contentBoxOf(frame);
    return { x: x + inner.x * scale, y: y + inner.y * scale };
  };
  if (elementAt(locate()) === frame) return { ...locate(), scrolled: false };
  frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (!holds(viewport(), locate())) scrollBy({ top: locate().y - innerHeight / 2, behavior: 'instant' });
  await nextFrame();
  return elementAt(locate()) === frame ? { ...locate(), scrolled: true } : coverAt(locate(), frame);
}

let guard: { key: number; verdict?: 'hit' | 'blocked' } | undefined;

/** The page can change between aiming and pressing. A press that would land on something else is swallowed. */
function onClickEvent(event: Event): void {
  if (!guard || !event.isTrusted) return;
  if (!guard.verdict) {
    const { clientX: x, clientY: y } = event as MouseEvent;
    const [target, hit] = [resolve(guard.key), elementAt({ x, y })];
    guard.verdict = target && hit && target.localName !== 'iframe' && reaches(hit, target, false) ? 'hit' : 'blocked';
  }
  if (guard.verdict === 'hit') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

keepListening(() => {
  for (const type of CLICK_EVENTS) addEventListener(type, onClickEvent, true);
});

/** The browser's own menu would open outside the page, where it cannot be seen or clicked. */
function onContextMenu(event: Event): void {
  if (guard) event.preventDefault();
}

export function guardClick(key: number): void {
  // Added late, so that it comes after the page's own listeners.
  removeEventListener('contextmenu', onContextMenu);
  addEventListener('contextmenu', onContextMenu);
  const mine = { key };
  guard = mine;
  // Should we be cut off before the click, the person's own clicks must work again.
  setTimeout(() => guard === mine && endGuard(), 5000);
}

/** Whether the click was swallowed. */
export function endGuard(): boolean {
  const wasBlocked = guard?.verdict === 'blocked';
  guard = undefined;
  return wasBlocked;
}
