import { ask } from './ask.ts';
import { watchValidation } from './validation.ts';

/** How often each element's content has changed while no action caused it. */
const idleChanges = new WeakMap<Node, number>();
const arrivals = new WeakSet<Node>();
let lastChange = 0;

/** One change may be a late result; a second makes it a clock, a ticker or a feed. */
export const isAmbientText = (parent: Node): boolean => (idleChanges.get(parent) ?? 0) > 1;

export const isAmbient = (element: Element): boolean => arrivals.has(element);

/** When the running action last changed the page. */
export const lastCausedChange = (): number => lastChange;

const listeners: ((records: MutationRecord[]) => void)[] = [];

export const onChanges = (listener: (records: MutationRecord[]) => void): void => void listeners.push(listener);

const observer = new MutationObserver((records) => {
  const isIdle = ask('background') === 1;
  if (!isIdle) lastChange = performance.now();
  const counted = new Set<Node>();
  for (const record of records.slice(0, 500)) {
    const parent = record.type === 'characterData' ? record.target.parentNode : record.target;
    if (!parent || record.type === 'attributes') continue;
    if (!counted.has(parent)) idleChanges.set(parent, isIdle ? (idleChanges.get(parent) ?? 0) + 1 : 0);
    counted.add(parent);
    if (isAmbientText(parent) && parent !== document.body) for (const node of record.addedNodes) arrivals.add(node);
  }
  for (const listener of listeners) listener(records);
});

const watched = new WeakSet<Node>();

export function watchChanges(root: Node): void {
  if (watched.has(root)) return;
  watched.add(root);
  watchValidation(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['style', 'class', 'hidden', 'open'],
  });
}
