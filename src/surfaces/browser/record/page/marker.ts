import type { ShownMark } from '../../../../core/demonstration.ts';
import { page, report, sight } from './steps.ts';
import { endTyping, fieldAt } from './typing.ts';

const HINT = 'Recording. Select a text to mark it.';
const NOTE_MS = 5000;
/** Node says every second that it is still there. If it was killed, the page must not go on saying "Recording". */
const LEASE_MS = 6000;
const MAX_MARKED = 300;

const PANEL = `all: initial; position: fixed; display: flex; align-items: center; gap: 8px; box-sizing: border-box;
  font: 13px/18px system-ui, sans-serif; color: #fff; background: #1f2328; border: 1px solid #ffffff55;
  box-shadow: 0 2px 10px #0005;`;
const BUTTON = 'all: initial; font: inherit; color: #fff; background: #3d444d; padding: 5px 10px; border-radius: 5px;';

function element(tag: string, css: string, text = ''): HTMLElement {
  const made = Object.assign(document.createElement(tag), { textContent: text });
  // A page's content security policy does not cover a style that is set in this way.
  made.style.cssText = css;
  return made;
}

/** No screen shows what is in a closed shadow root that the driver was not handed. */
function layer(panel: HTMLElement) {
  const host = element('div', 'display: contents !important');
  host.attachShadow({ mode: 'closed' }).append(panel);
  panel.popover = 'manual';
  const show = (parent: Element | null) => {
    if (!parent) return;
    parent.append(host);
    panel.showPopover();
  };
  return { host, panel, show };
}

const words = element('span', '', HINT);
const badge = layer(
  element(
    'div',
    `${PANEL} left: 50%; bottom: 12px; translate: -50%; max-width: 90vw; padding: 5px 14px; border-radius: 15px;
    pointer-events: none;`,
  ),
);
badge.panel.append(
  element('span', 'flex: none; width: 9px; height: 9px; border-radius: 50%; background: #ff5449'),
  words,
);

const menu = layer(element('div', `${PANEL} gap: 4px; padding: 4px; border-radius: 8px; white-space: nowrap;`));
const buttons = (['result', 'check'] as const).map((as) => {
  const button = element('button', `${BUTTON} cursor: pointer`, `Mark as ${as}`);
  button.title =
    as === 'result'
      ? 'The script reads this afresh and returns it (Alt+Shift+R)'
      : 'The script fails unless this appears (Alt+Shift+C)';
  menu.panel.append(button);
  return { as, button };
});

let leaseEnds = performance.now() + LEASE_MS;
let lease: ReturnType<typeof setTimeout> | undefined;
let note: ReturnType<typeof setTimeout> | undefined;

export const closeMenu = (): void => menu.host.remove();

export function hide(): void {
  leaseEnds = 0;
  closeMenu();
  badge.host.remove();
}

export function tell(text: string): void {
  leaseEnds = performance.now() + LEASE_MS;
  clearTimeout(lease);
  lease = setTimeout(hide, LEASE_MS);
  if (window !== top) return;
  if (!badge.host.isConnected && document.readyState !== 'loading') badge.show(document.documentElement);
  if (!text) return;
  words.textContent = text;
  clearTimeout(note);
  note = setTimeout(() => (words.textContent = HINT), NOTE_MS);
}

function selected(): string {
  const text = String(getSelection()).replace(/\s+/g, ' ').trim();
  return text.length <= MAX_MARKED && !fieldAt(page.focusedElement()) ? text : '';
}

function mark(as: ShownMark['as']): void {
  const text = selected();
  closeMenu();
  if (!text) return;
  endTyping();
  report({ kind: 'mark', as, text }, sight());
  getSelection()?.removeAllRanges();
}

export function offerMarks(): void {
  const range = selected() && performance.now() < leaseEnds ? getSelection()?.getRangeAt(0) : undefined;
  if (!range) return;
  // Nothing outside a modal dialog can be clicked.
  menu.show(document.querySelector('dialog:modal') ?? document.documentElement);
  const [{ left, top, bottom }, { offsetWidth, offsetHeight }] = [range.getBoundingClientRect(), menu.panel];
  menu.panel.style.left = `${Math.max(4, Math.min(left, innerWidth - offsetWidth - 20))}px`;
  menu.panel.style.top = `${top > offsetHeight + 10 ? top - offsetHeight - 6 : bottom + 6}px`;
}

/** Takes an event that is for the marks and not for the page. Returns whether it was one. */
export function takesEvent(event: Event): boolean {
  if (event instanceof KeyboardEvent) {
    const as = event.altKey && event.shiftKey && ({ KeyR: 'result', KeyC: 'check' } as const)[event.code];
    if (!as || event.type !== 'keydown') return false;
    mark(as);
  } else if (event instanceof MouseEvent && event.composedPath().includes(menu.host)) {
    const { clientX: x } = event;
    const chosen = buttons.find(({ button }) => x <= button.getBoundingClientRect().right);
    if (chosen && event.type === 'click') mark(chosen.as);
  } else return false;
  // The mouse's own press would end the selection.
  if (!event.type.startsWith('pointer')) event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}
