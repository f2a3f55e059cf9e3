import type { NodeState, Screen, ScreenNode } from '../../core/screen.ts';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const STATES =
  'checked|mixed|selected|pressed|expanded|collapsed|disabled|readonly|required|invalid|focused|scrollable|draggable|multiline|password|filled|partial';
const CONTROL_OR_BAR = new RegExp(
  String.raw`\[(\d+)\] (\w+) (${QUOTED})(?: = (${QUOTED}))?((?: (?:${STATES})\b)*)(?: ×\d+)?(?: options: [^|]*?(?= \||$))?|(?<=^| )\|(?= |$)`,
  'g',
);
const HEADER = /^(Page|App|Window): (.*)$/;
const FRONT = new RegExp(String.raw`^In front: (\w+)(?: (${QUOTED}))?`);
const BEYOND = /^(?:More (above|below)|Cut): ([\d.]+)/;
const FIELD_ROLES = ['textbox', 'searchbox', 'spinbutton'];

function textNode(printed: string): ScreenNode {
  const [, marks, text = ''] = /^(?:(#+) )?\\?(.*)$/s.exec(printed) ?? [];
  const name = text.replace(/\\([[\]])|(?<=<)\\/g, '$1');
  return marks ? { role: 'heading', level: marks.length, name } : { role: 'text', name };
}

function nodesIn(line: string): ScreenNode[] {
  const nodes: ScreenNode[] = [];
  let [offset, isCellEmpty] = [0, true];
  const add = (node: ScreenNode) => {
    nodes.push(nodes.length > 0 ? { ...node, join: isCellEmpty ? 'cell' : 'inline' } : node);
    isCellEmpty = false;
  };
  const addText = (end: number | undefined, endsCell: boolean) => {
    const text = line.slice(offset, end).trim();
    if (text || (endsCell && isCellEmpty)) add(textNode(text));
  };
  for (const { 0: mark, 1: id, 2: role, 3: name, 4: value, 5: said = '', index } of line.matchAll(CONTROL_OR_BAR)) {
    addText(index, !role);
    offset = index + mark.length;
    if (!role || !name) {
      isCellEmpty = true;
      continue;
    }
    const states = said.split(' ').filter(Boolean) as NodeState[];
    const editable = FIELD_ROLES.includes(role);
    add({ id: Number(id), role, name: JSON.parse(name), value: value && JSON.parse(value), states, editable });
  }
  addText(undefined, nodes.length > 0);
  return nodes;
}

/** A screen from its printed form, which is all that a journal has of it. What `read` gave can be read so too. */
export function parseScreen(printed: string, location = ''): Screen {
  const screen: Screen = { kind: 'Page', title: '', location, nodes: [] };
  for (const line of printed.split('\n')) {
    const [, kind, facts] = HEADER.exec(line) ?? [];
    const [, front, text = '""'] = FRONT.exec(line) ?? [];
    const [, side = 'cut', amount] = BEYOND.exec(line) ?? [];
    if (kind) Object.assign(screen, { kind, title: facts?.split(' | ')[0] });
    else if (front) Object.assign(screen, { front: { kind: front, text: JSON.parse(text) } });
    else if (amount) Object.assign(screen, { [side]: Number(amount) });
    else screen.nodes.push(...nodesIn(line));
  }
  return screen;
}
