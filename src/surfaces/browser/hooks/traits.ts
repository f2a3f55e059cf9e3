import { TRAIT } from './channel.ts';
import { intercept } from './intercept.ts';

const TRAIT_OF_EVENT = new Map<unknown, number>([
  ['click', TRAIT.click],
  ['dblclick', TRAIT.click],
  ['mousedown', TRAIT.click],
  ['mouseup', TRAIT.click],
  ['pointerdown', TRAIT.click],
  ['pointerup', TRAIT.click],
  ['contextmenu', TRAIT.click],
  ['keydown', TRAIT.key],
  ['keyup', TRAIT.key],
  ['keypress', TRAIT.key],
  ['drop', TRAIT.drop],
  ['mouseenter', TRAIT.hover],
  ['mouseover', TRAIT.hover],
]);

interface Listener {
  type: unknown;
  callback: unknown;
}

interface JQuery {
  _data?(target: unknown, key: 'events'): Record<string, { selector?: string }[] | undefined> | undefined;
}

const listeners = new WeakMap<object, Listener[]>();
const closedHosts = new WeakSet<object>();

function remember(target: unknown, type: unknown, callback: unknown): void {
  if (!TRAIT_OF_EVENT.has(type) || !(target instanceof Element)) return;
  forget(target, type, callback);
  listeners.set(target, [...(listeners.get(target) ?? []), { type, callback }]);
}

function forget(target: object, type: unknown, callback: unknown): void {
  const rest = listeners.get(target)?.filter((one) => one.type !== type || one.callback !== callback);
  if (rest) listeners.set(target, rest);
}

const jQueryEvents = (target: unknown) => (window as { jQuery?: JQuery }).jQuery?._data?.(target, 'events');

/** Whether all that listens here is jQuery passing clicks on to descendants. */
function onlyDelegates(element: Element): boolean {
  const clicks = jQueryEvents(element)?.click;
  return Boolean(clicks?.length && clicks.every((handler) => handler.selector));
}

/** Whether jQuery passes clicks on to this row, or to each of its cells. */
function isDelegatedTo(row: Element): boolean {
  if (!('jQuery' in window)) return false;
  for (let outer = row.parentNode; outer; outer = outer.parentNode) {
    const { click = [], dblclick = [] } = jQueryEvents(outer) ?? {};
    for (const { selector } of [...click, ...dblclick]) {
      try {
        if (selector && (row.matches(selector) || (/\btd$/.test(selector) && row.querySelector(selector)))) return true;
      } catch {
        // jQuery has selectors of its own.
      }
    }
  }
  return false;
}

/** A framework such as React listens at each of its roots for every event, whatever is inside. */
const isFrameworkRoot = (own: Listener[]): boolean =>
  new Set(own.map(({ type }) => type)).size >= TRAIT_OF_EVENT.size - 1;

export function traitsOf(element: HTMLElement): number {
  const own = listeners.get(element) ?? [];
  if (own.length > 1 && isFrameworkRoot(own)) return 0;
  let traits = 0;
  for (const { type } of own) traits |= TRAIT_OF_EVENT.get(type) ?? 0;
  if (traits & TRAIT.click && onlyDelegates(element)) traits &= ~TRAIT.click;
  if (element.onclick || element.onmousedown || element.onmouseup || element.onpointerdown) traits |= TRAIT.click;
  if (element.ondblclick || element.oncontextmenu) traits |= TRAIT.click;
  if (element.localName === 'tr' && isDelegatedTo(element)) traits |= TRAIT.click;
  if (element.onkeydown) traits |= TRAIT.key;
  if (element.ondrop) traits |= TRAIT.drop;
  if (element.onmouseenter || element.onmouseover) traits |= TRAIT.hover;
  return closedHosts.has(element) ? traits | TRAIT.closedRoot : traits;
}

export function adoptListeners(list: (target: Element) => Record<string, { listener: unknown }[]>): void {
  for (const element of document.querySelectorAll('*')) {
    for (const [type, found] of Object.entries(list(element))) remember(element, type, found[0]?.listener);
  }
}

export function watchTraits(onShadowRoot: (root: ShadowRoot) => void): void {
  intercept(EventTarget.prototype, 'addEventListener', (call, args, self) => {
    remember(self, args[0], args[1]);
    return call(...args);
  });
  intercept<object>(EventTarget.prototype, 'removeEventListener', (call, args, self) => {
    forget(self, args[0], args[1]);
    return call(...args);
  });
  intercept<Element>(Element.prototype, 'attachShadow', (call, args, self) => {
    const root = call(...args) as ShadowRoot;
    if (root.mode === 'closed') closedHosts.add(self);
    onShadowRoot(root);
    return root;
  });
}
