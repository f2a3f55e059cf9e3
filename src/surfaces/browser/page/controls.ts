import { shorten } from '../../../util/text.ts';
import { TRAIT } from '../hooks/channel.ts';
import { describe } from './describe.ts';
import { classOf, hasWords, squeeze } from './dom.ts';
import { areaOf, type Box, heightOf } from './geometry.ts';
import { type Hints, isNamedCell } from './hints.ts';
import type { Item } from './item.ts';
import { joinText } from './lines.ts';
import { codeName, givenName, iconMeaning, iconName, iconOf, isTooltip, tooltipOf } from './names.ts';
import { CHECKABLE_ROLE, explicitRole, FIELD_ROLE, isRepeated, isSliderHandle } from './roles.ts';

export const MAX_NAME = 120;
/** The list that a tree's item folds. */
export const BRANCH = ':scope:is(li) > :is(ul, ol)';

const DROP_DOWN_CLASS =
  /(^|[\s_-])(select(ric|ize|menu|box|2)?|dropdown)([_-](button|control|trigger|selection))?(\s|$)/;

const REGION_ROLE = /^(region|group|toolbar|tabpanel|tablist|main|navigation|complementary|banner|status|alert|log)$/;
const DIVIDER_CLASS = /(^|[\s_-])(resiz(e|er|able)|splitter|sash|divider|separator)($|[\s_-])/i;

function buttonText(element: Element): string {
  if (!(element instanceof HTMLInputElement)) return '';
  if (element.type === 'image') return element.alt;
  return /^(button|submit|reset)$/.test(element.type) ? element.value || element.type.replace('button', '') : '';
}

/** Moves the text that a control holds into its name or value, and returns the items that are left. */
function absorb(control: Item, source: Element, content: Item[]): Item[] {
  const { node } = control;
  const texts = content.filter((item) => item.kind === 'text');
  const others = content.filter((item) => item.kind !== 'text');
  const written = content.filter((item) => !item.isPicture && (item.kind === 'text' || source.localName === 'button'));
  const shown = squeeze(joinText(written.length ? written : texts) || buttonText(source));
  const showsWords = written.length > 0 && /\p{L}{2}/u.test(shown);
  if (showsWords && node.name && !CHECKABLE_ROLE.test(node.role) && isTooltip(source, node.name)) node.name = '';
  if (FIELD_ROLE.test(node.role)) {
    if (!node.value && shown) node.value = shorten(shown, MAX_NAME);
    return others;
  }
  if (node.name) {
    const isPictured = written.length === 0 && texts.length > 0;
    const isSaid = isPictured || !hasWords(shown) || node.name.toLowerCase().includes(shown.toLowerCase());
    if (isSaid) return others;
    if (shown.length > MAX_NAME || node.value) return content;
    node.value = shown;
    return others;
  }
  if (node.role === 'row') control.cell = content[0]?.cell;
  if (node.role === 'row' && (content[0] !== texts[0] || !texts[0]?.node.name)) {
    // Its cells keep their columns.
    node.name = shorten(squeeze(content.find((item) => hasWords(item.node.name))?.node.name), MAX_NAME);
    return content;
  }
  const date = source.getAttribute('data-date');
  if (date && node.role === 'gridcell') {
    node.name = date;
    return /^\d*$/.test(shown) ? others : content;
  }
  if (shown.length > MAX_NAME || node.role === 'row') {
    const lead = texts.filter((item) => item.flow === texts[0]?.flow && item.cell === texts[0]?.cell);
    const title = squeeze(joinText(lead));
    node.name = shorten(title, MAX_NAME);
    return title === node.name ? content.filter((item) => !lead.includes(item)) : content;
  }
  const isNamedByPlace = CHECKABLE_ROLE.test(node.role) || others.length > 0;
  const isFolder = control.element.parentElement?.querySelector(BRANCH);
  if (!shown && control.element === control.cell)
    node.name = tooltipOf(source) || (others.length ? '' : iconMeaning(source));
  else if (!shown) node.name = isNamedByPlace || isFolder ? tooltipOf(source) : iconName(control.element);
  else if (/\p{L}/u.test(shown) || node.role === 'listitem') node.name = shown;
  else {
    // A bare count or sign says little without the icon that it stands beside.
    const icon = tooltipOf(source) || (control.element.firstElementChild ? iconOf(control.element) : '');
    node.name = icon && !icon.includes(shown) ? `${icon} ${shown}` : icon || shown;
  }
  return others;
}

/** The items for a control by its markup and for what it holds. `source` has its state; it may be a hidden input. */
export function widgetItems(
  place: Omit<Item, 'kind' | 'node'>,
  source: Element,
  role: string,
  content: Item[],
): Item[] {
  const { name, labels } = givenName(source);
  const isWordless = content.every((item) => item.isPicture);
  const control: Item = { ...place, kind: 'control', node: describe(source, role), labels, isWordless };
  control.node.name = shorten(name, MAX_NAME);
  const [only] = content;
  if (content.length === 1 && only?.kind === 'control' && !only.isArea && !(role === 'gridcell' && name)) {
    if (only.node.editable) return content;
    if (only.node.role === 'link' || only.node.role === role) {
      // A tab or menu item around one link is one control to a person.
      const states = [...new Set([...(control.node.states ?? []), ...(only.node.states ?? [])])];
      return [{ ...only, node: { ...only.node, role, states, name: only.node.name || control.node.name } }];
    }
  }
  return [control, ...absorb(control, source, content)];
}

/** A time that shows its exact form under the pointer. */
const isTimestamp = (element: Element, content: Item[]): boolean =>
  element.matches('time, [datetime], :has(> :is(time, [datetime]):only-child)') ||
  /\b\d{4}\b.*\b\d\d?:\d\d\b|\d{4}-\d\d-\d\d/.test(tooltipOf(element)) ||
  /^\S+ \S+ ago$/.test(squeeze(joinText(content)));

/** A part of the page's layout, which may listen or take the focus but does nothing for a task. */
function isFurniture(element: Element, hints: Hints, content: Item[]): boolean {
  const role = explicitRole(element);
  if (role === 'separator' || role === 'scrollbar' || element.localName === 'hr') return true;
  if (content.length === 0 && element.matches('[role=menu] > :is([role=presentation], [role=none])')) return true;
  if (hints.pointer || hints.draggable) return false;
  if (content.length === 0) return REGION_ROLE.test(role) || DIVIDER_CLASS.test(classOf(element));
  return !(hints.traits & TRAIT.click) && isTimestamp(element, content);
}

/** Whether a listener or a cursor marks the element itself as a control, rather than a region that holds some. */
function isOneControl(element: Element, box: Box, hints: Hints, content: Item[]): boolean {
  const length = content.reduce((sum, item) => sum + (item.kind === 'text' ? item.node.name.trim().length : 0), 0);
  const holdsControls = content.some((item) => item.kind !== 'text');
  const isLarge = areaOf(box) > innerWidth * innerHeight * 0.4;
  if (hints.isPlace) {
    // An empty cell among filters or other fields is no place for anything.
    const isBare = content.length === 0 && element.parentElement?.querySelector('input');
    return (!holdsControls && !isBare) || isNamedCell(element);
  }
  if (hints.isTableRow && content.some((item) => item.kind === 'control' && item.element === item.cell)) return false;
  // A bar that moves its window is not worth a line.
  if (hints.draggable)
    return (
      !isLarge &&
      (length > 0 || !holdsControls) &&
      !element.closest('dialog, [role=dialog]')?.firstElementChild?.isSameNode(element)
    );
  if (!holdsControls && element.ariaSelected !== null) return true;
  if (holdsControls) {
    if (!length || isLarge || content.some((item) => item.isArea)) return false;
    return hints.pointer || (Boolean(hints.traits & TRAIT.click) && isRepeated(element) && heightOf(box) < 120);
  }
  if (hints.pointer) return !isLarge || length < 300;
  if (hints.traits & TRAIT.click) return element.localName === 'canvas' || (!isLarge && length < 300);
  return heightOf(box) < 80 && length < 60 && (length > 0 || element.hasAttribute('tabindex'));
}

/** The items for an element that only behaves like a control, and for what it holds. */
export function clickableItems(place: Omit<Item, 'kind' | 'node'>, hints: Hints, content: Item[]): Item[] {
  const { element, box } = place;
  if (isFurniture(element, hints, content)) return content;
  if (!isOneControl(element, box, hints, content)) {
    // Keys can be sent through any control inside it.
    const needsId = hints.takesKeys && content.every((item) => item.kind === 'text');
    return needsId ? [keyboardItem(place), ...content] : content;
  }
  const explicit = explicitRole(element);
  const isLink = element.localName === 'a' || /link\b/.test(classOf(element));
  let role = isLink ? 'link' : hints.draggable ? 'listitem' : 'button';
  if (/^(row|gridcell|columnheader|listitem)$/.test(explicit)) role = explicit;
  else if (hints.isPlace) role = 'gridcell';
  else if (element.localName === 'tr') role = 'row';
  else if (isSliderHandle(element)) role = 'slider';
  else if (DROP_DOWN_CLASS.test(classOf(element)) && !isRepeated(element)) role = 'combobox';
  const items = widgetItems(place, element, role, content);
  const [control] = items;
  if (hints.draggable) control?.node.states?.push('draggable');
  else if (control?.element === element && !hints.pointer) control.isFaint = true;
  return items;
}

/** A widget that is worked by keys, such as a board or a viewer. */
function keyboardItem(place: Omit<Item, 'kind' | 'node'>): Item {
  const item = areaItem(place, false);
  item.node.role = explicitRole(place.element) || 'application';
  item.node.name ||= codeName(place.element);
  return { ...item, takesKeys: true };
}

/** A scroll area or a drop zone. */
export function areaItem(place: Omit<Item, 'kind' | 'node'>, scrolls: boolean): Item {
  const { element } = place;
  const explicit = explicitRole(element).replace(/^(presentation|none)$/, '');
  const role = explicit || (/^[uo]l$/.test(element.localName) ? 'list' : 'region');
  const name = shorten(givenName(element).name || tooltipOf(element), MAX_NAME);
  return { ...place, kind: 'control', isArea: true, node: { role, name, states: scrolls ? ['scrollable'] : [] } };
}
