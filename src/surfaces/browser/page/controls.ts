import { shorten } from '../../../util/text.ts';
import { TRAIT } from '../hooks/channel.ts';
import { describe } from './describe.ts';
import { classOf, hasWords, squeeze } from './dom.ts';
import { areaOf, type Box, heightOf } from './geometry.ts';
import type { Hints } from './hints.ts';
import type { Item } from './item.ts';
import { joinText } from './lines.ts';
import { givenName, iconName, iconOf, tooltipOf } from './names.ts';
import { CHECKABLE_ROLE, explicitRole, FIELD_ROLE, isRepeated, isSliderHandle } from './roles.ts';

export const MAX_NAME = 120;
/** The list that a tree's item folds. */
export const BRANCH = ':scope:is(li) > :is(ul, ol)';

const DROP_DOWN_CLASS =
  /(^|[\s_-])(select(ric|ize|menu|box|2)?|dropdown)([_-](button|control|trigger|selection))?(\s|$)/;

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
  if (FIELD_ROLE.test(node.role)) {
    if (!node.value && shown) node.value = shorten(shown, MAX_NAME);
    return others;
  }
  if (node.name) {
    const isSaid = !hasWords(shown) || node.name.toLowerCase().includes(shown.toLowerCase());
    if (isSaid) return others;
    if (shown.length > MAX_NAME || node.value) return content;
    node.value = shown;
    return others;
  }
  if (shown.length > MAX_NAME || node.role === 'row') {
    const lead = texts.filter((item) => item.flow === texts[0]?.flow);
    const title = squeeze(joinText(lead));
    node.name = shorten(title, MAX_NAME);
    return title === node.name ? content.filter((item) => !lead.includes(item)) : content;
  }
  const isNamedByPlace = CHECKABLE_ROLE.test(node.role) || others.length > 0;
  const isFolder = control.element.parentElement?.querySelector(BRANCH);
  if (!shown) node.name = isNamedByPlace || isFolder ? tooltipOf(source) : iconName(control.element);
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
  const control: Item = { ...place, kind: 'control', node: describe(source, role), labels };
  control.node.name = shorten(name, MAX_NAME);
  const [only] = content;
  if (content.length === 1 && only?.kind === 'control' && !only.isArea) {
    if (only.node.editable) return content;
    if (only.node.role === 'link' || only.node.role === role) {
      // A tab or menu item around one link is one control to a person.
      const states = [...new Set([...(control.node.states ?? []), ...(only.node.states ?? [])])];
      return [{ ...only, node: { ...only.node, role, states, name: only.node.name || control.node.name } }];
    }
  }
  return [control, ...absorb(control, source, content)];
}

/** Whether a listener or a cursor marks the element itself as a control, rather than a region that holds some. */
function isOneControl(element: Element, box: Box, hints: Hints, content: Item[]): boolean {
  const length = content.reduce((sum, item) => sum + (item.kind === 'text' ? item.node.name.trim().length : 0), 0);
  const holdsControls = content.some((item) => item.kind !== 'text');
  const isLarge = areaOf(box) > innerWidth * innerHeight * 0.4;
  // A bar that moves its window is not worth a line.
  if (hints.draggable)
    return (
      !isLarge &&
      (length > 0 || !holdsControls) &&
      !element.closest('dialog, [role=dialog]')?.firstElementChild?.isSameNode(element)
    );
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
  if (!isOneControl(element, box, hints, content)) return content;
  const explicit = explicitRole(element);
  const isLink = element.localName === 'a' || /link\b/.test(classOf(element));
  let role = isLink ? 'link' : hints.draggable ? 'listitem' : 'button';
  if (/^(row|gridcell|columnheader|listitem)$/.test(explicit)) role = explicit;
  else if (element.localName === 'tr') role = 'row';
  else if (isSliderHandle(element)) role = 'slider';
  else if (DROP_DOWN_CLASS.test(classOf(element)) && !isRepeated(element)) role = 'combobox';
  const items = widgetItems(place, element, role, content);
  const [control] = items;
  if (hints.draggable) control?.node.states?.push('draggable');
  else if (control?.element === element && !hints.pointer) control.isFaint = true;
  return items;
}

/** A scroll area or a drop zone. */
export function areaItem(place: Omit<Item, 'kind' | 'node'>, scrolls: boolean): Item {
  const { element } = place;
  const explicit = explicitRole(element).replace(/^(presentation|none)$/, '');
  const role = explicit || (/^[uo]l$/.test(element.localName) ? 'list' : 'region');
  const name = shorten(givenName(element).name || tooltipOf(element), MAX_NAME);
  return { ...place, kind: 'control', isArea: true, node: { role, name, states: scrolls ? ['scrollable'] : [] } };
}
