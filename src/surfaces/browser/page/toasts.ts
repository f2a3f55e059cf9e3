import { shorten } from '../../../util/text.ts';
import { NOTICE_REPORT } from '../hooks/channel.ts';
import { isAmbient, isAmbientText, onChanges } from './ambient.ts';
import { closest, isFixed, squeeze, viewport } from './dom.ts';
import { isStillDrawn } from './drift.ts';
import { areaOf, boxOf, intersect, isVisibleSize } from './geometry.ts';
import { joinText } from './lines.ts';
import { isNotice } from './parts.ts';
import { explicitRole } from './roles.ts';
import { rootScope, wholePage } from './scope.ts';
import { Walk } from './walk.ts';

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const POP_UP =
  'input, select, textarea, [role=tooltip], [role=menu], [role=listbox], [role=option], [class*=tooltip i]';
/** Word of work under way is no news once the work is done. */
const PROGRESS = /(…|\.{3}|%)$|^(loading|please wait)\b/i;
const LOOK_MS = 50;
/** How long one may take to fade or slide in. */
const ENTRY_MS = 600;
const MAX_CHANGED = 60;
const MAX_TEXT = 300;
const LEVELS = 4;

/** The elements that have changed and have not been looked at, each with whether it is new or only restyled. */
const changed = new Map<Element, boolean>();
/** The notices that do not show yet, each with the time until which it may. */
const entering = new Map<Element, number>();
let timer: ReturnType<typeof setTimeout> | undefined;

onChanges((records) => {
  const note = (node: Node | null, isNew: boolean) => {
    const element = node instanceof Text ? node.parentElement : node;
    if (!(element instanceof Element)) return;
    // Of a page's many changes, the last are the likeliest to say how the work went.
    if (changed.size >= MAX_CHANGED) changed.delete(changed.keys().next().value as Element);
    changed.set(element, isNew || (changed.get(element) ?? false));
  };
  for (const { type, target, addedNodes } of records.slice(-MAX_CHANGED)) {
    if (type !== 'childList') note(target, type === 'characterData');
    else for (const node of [...addedNodes].slice(-MAX_CHANGED)) note(node, true);
  }
  timer ??= setTimeout(reportToasts, LOOK_MS);
});

function noticeAt(element: Element, isNew: boolean): Element | undefined {
  if (!element.isConnected || isAmbient(element) || isAmbientText(element)) return undefined;
  const isMarked = (one: Element) => one.matches(LIVE) || isNotice(one, explicitRole(one));
  if (!isNew) return isMarked(element) ? element : undefined;
  let levels = LEVELS;
  const isSmallAndPinned = (one: Element) => isFixed(one) && areaOf(boxOf(one)) < areaOf(viewport()) / 4;
  const holder = closest(element, (one) => --levels < 0 || isMarked(one) || isSmallAndPinned(one));
  return holder && levels >= 0 ? element : (element.querySelector(LIVE) ?? undefined);
}

/** Its words, once a person could read them. Only what is marked for screen readers counts while out of view. */
function shownText(notice: Element): string {
  const isInView = isVisibleSize(intersect(boxOf(notice), viewport()));
  if (!(isInView || notice.closest(LIVE)) || !isStillDrawn(notice)) return '';
  const walk = new Walk(false);
  walk.visit(notice, rootScope(wholePage(), true));
  return squeeze(joinText(walk.items.filter(({ kind, node }) => kind === 'text' || node.role === 'link')));
}

/** Tells Node of each notice as it appears, since it may be gone before the next look. */
export function reportToasts(): void {
  clearTimeout(timer);
  const now = performance.now();
  for (const [element, isNew] of changed) {
    const notice = noticeAt(element, isNew);
    const length = notice?.textContent?.trim().length ?? 0;
    if (!notice || length === 0 || length > MAX_TEXT * 3 || notice.closest(POP_UP) || notice.querySelector(POP_UP))
      continue;
    entering.set(notice, now + ENTRY_MS);
  }
  changed.clear();
  for (const [notice, until] of entering) {
    const text = shownText(notice);
    if (text || now > until || !notice.isConnected) entering.delete(notice);
    if (!text || PROGRESS.test(text)) continue;
    (window as { [NOTICE_REPORT]?: (text: string) => void })[NOTICE_REPORT]?.(shorten(text, MAX_TEXT));
  }
  timer = entering.size > 0 ? setTimeout(reportToasts, LOOK_MS) : undefined;
}
