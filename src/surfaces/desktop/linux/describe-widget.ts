import type { Bounds, NodeState } from '../../../core/screen.ts';
import { type Scope, TEXT_LIMITS, type Widget } from '../backend.ts';
import { gtk4Name } from '../gtk4-name.ts';
import type { Accessible, States } from './accessible.ts';
import type { Application } from './applications.ts';

const UNNAMED = new Set(['generic', 'scrollpane', 'region', 'menubar', 'spreadsheet', 'page', 'rootpane', 'toolbar']);
const LABELLED = new Set(['textbox', 'password', 'spinbutton', 'slider', 'combobox', 'switch', 'progressbar']);
const TEXTS = new Set(['text', 'paragraph', 'heading', 'status', 'tooltip']);
const PRINTED_ROLES: Record<string, string> = {
  toggle: 'button',
  password: 'textbox',
  icon: 'option',
  scrollpane: 'region',
  page: 'region',
  spreadsheet: 'generic',
  rootpane: 'generic',
  toolbar: 'generic',
};

interface Known {
  role: string;
  is: States;
  extents: Bounds | undefined;
  scope: Scope;
  toolkit: Application['toolkit'];
  /** LibreOffice draws it itself. */
  isOffice: boolean;
  /** It lies on a word processor's page, in a table or not. */
  onPage: 'body' | 'table' | undefined;
}

type Facts = Pick<Widget, 'role' | 'name' | 'hint' | 'states' | 'value' | 'editable' | 'beyond' | 'paragraph'>;

function statesOf({ role, is }: Known): NodeState[] {
  const field = role === 'textbox' || role === 'password';
  const states: Partial<Record<NodeState, boolean>> = {
    checked: is('checked') && role !== 'toggle',
    pressed: role === 'toggle' && (is('checked') || is('pressed')),
    mixed: is('indeterminate') && role !== 'progressbar',
    selected: is('selected') && !role.startsWith('menu'),
    expanded: is('expanded'),
    collapsed: is('expandable') && !is('expanded'),
    // GTK 4 sets only the first of these, and LibreOffice's documents only the second.
    disabled: !is('sensitive') && !is('enabled'),
    readonly: field && (!is('editable') || is('readOnly')),
    required: is('required'),
    invalid: is('invalid'),
    focused: is('focused') && role !== 'tab',
    multiline: field && is('multiline'),
    password: role === 'password',
  };
  return (Object.keys(states) as NodeState[]).filter((state) => states[state]);
}

/** All of a short text; of a long one, the part in view. */
async function textOf(field: Accessible, { extents, scope }: Known): Promise<Pick<Widget, 'value' | 'beyond'>> {
  const length = (await field.property<number>('Text', 'CharacterCount')) ?? 0;
  const limit = TEXT_LIMITS[scope];
  const between = (start: number, end: number) => field.call<string>('Text', 'GetText', 'ii', start, end);
  if (length <= limit) return { value: length > 0 ? await between(0, length) : '' };
  const box = scope === 'view' ? extents : undefined;
  const start = Math.max(0, (box && (await field.offsetAt(box.x + 2, box.y + 2))) ?? 0);
  const corner = (box && (await field.offsetAt(box.x + box.width - 20, box.y + box.height - 4))) ?? 0;
  const end = Math.min(corner > start ? corner : length, start + limit);
  const page = Math.max(1, end - start);
  const value = `${start > 0 ? '…' : ''}${(await between(start, end)) ?? ''}${end < length ? '…' : ''}`;
  return { value, beyond: { above: start / page, below: (length - end) / page } };
}

async function contentOf(accessible: Accessible, known: Known): Promise<Pick<Widget, 'value' | 'beyond'>> {
  if (['textbox', 'password', 'spinbutton', 'paragraph'].includes(known.role)) return textOf(accessible, known);
  if (known.role !== 'slider' && known.role !== 'progressbar') return {};
  const value = await accessible.property<number>('Value', 'CurrentValue');
  return value === undefined ? {} : { value: String(Number(value.toFixed(3))) };
}

async function ownName(accessible: Accessible, { role, toolkit }: Known): Promise<string> {
  if (UNNAMED.has(role)) return '';
  const name = (await accessible.name()).trim();
  return toolkit === 'gtk4' ? gtk4Name(name) : name;
}

async function describeParagraph(paragraph: Accessible, { role, is, onPage }: Known): Promise<Facts> {
  const [name = '', offset = -1, selection] = await Promise.all([
    paragraph.text(),
    paragraph.property<number>('Text', 'CaretOffset'),
    paragraph.selection(),
  ]);
  // A paragraph may keep the state after the caret has left it.
  const caret = is('focused') && offset >= 0 ? offset : undefined;
  const editable = is('editable');
  return {
    role: editable || role === 'heading' ? role : 'text',
    name,
    states: caret === undefined ? [] : ['focused'],
    editable,
    paragraph: { caret, selection, inTable: onPage === 'table' },
  };
}

/** Asks for what a widget of its role can tell. It is a `leaf` if its children would add nothing. */
export async function describeWidget(accessible: Accessible, known: Known): Promise<{ facts: Facts; leaf: boolean }> {
  const { role, is, onPage } = known;
  if (onPage && (role === 'paragraph' || role === 'heading')) {
    return { facts: await describeParagraph(accessible, known), leaf: true };
  }
  if (onPage && role === 'cell') return { facts: { role: 'generic', name: '', states: [] }, leaf: false };
  const [own, content] = await Promise.all([ownName(accessible, known), contentOf(accessible, known)]);
  const facts: Facts = { role: PRINTED_ROLES[role] ?? role, name: own, states: statesOf(known), ...content };
  if (role === 'combobox') {
    // A combobox's name is its choice, which GTK 3 may give by an internal word.
    Object.assign(facts, { name: '', value: (await (await accessible.selectedChild())?.name()) || own });
  }
  if (!facts.name && LABELLED.has(role)) facts.name = (await (await accessible.label())?.name()) ?? '';
  if (!facts.name && !UNNAMED.has(role) && !TEXTS.has(role) && role !== 'cell') {
    facts.hint = gtk4Name((await accessible.property<string>('Accessible', 'Description')) ?? '');
  }
  if (role === 'paragraph')
    Object.assign(facts, { role: 'text', name: content.value?.replaceAll('\ufffc', ' ') ?? '' });
  if (role === 'text' && !own && known.isOffice) facts.name = (await accessible.text()) ?? '';
  if (role === 'menu' && own) facts.role = 'menuitem';
  if (role === 'password') {
    if (facts.value) facts.states.push('filled');
    delete facts.value;
  }
  const field = ['textbox', 'password', 'spinbutton'].includes(role);
  if (role === 'slider' || (field && is('editable') && !is('readOnly'))) facts.editable = true;
  return { facts, leaf: own !== '' };
}
