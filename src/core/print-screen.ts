import { wellFormed } from '../util/well-formed.ts';
import { escapeTags } from './message.ts';
import { isControl, type Screen, type ScreenNode, screenLines } from './screen.ts';

const OWN_LINE_START = /^(?=#+ |(?:Page|App|Window|In front|More above|More below|Cut):)/;

/** A JSON string that cannot be read as a control, a closing tag or a chat-template token. */
export const quote = (text: string): string =>
  JSON.stringify(wellFormed(text))
    .replace(
      /\[(?=\d+\] \w)|<(?=[|｜])|[\u0085\u2028\u2029]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replaceAll('</', '<\\/');

const plain = (text: string): string =>
  escapeTags(text.replace(/[\s\u0085]+/g, ' ').trim()).replace(/\[(\d+)\]/g, '\\[$1\\]');

const printOption = (option: string): string => (option === '' || /[,"]/.test(option) ? quote(option) : plain(option));

export function printNode(node: ScreenNode): string {
  if (!isControl(node)) {
    const text = plain(node.name);
    return node.role === 'heading' ? `${'#'.repeat(node.level ?? 1)} ${text}` : text.replace(OWN_LINE_START, '\\');
  }
  let printed = `[${node.id}] ${node.role} ${quote(node.name)}`;
  if (node.value) printed += ` = ${quote(node.value)}`;
  if (node.states?.length) printed += ` ${node.states.join(' ')}`;
  if (node.alike) printed += ` ×${node.alike}`;
  if (node.options?.length) printed += ` options: ${node.options.map(printOption).join(', ')}`;
  if (node.moreOptions) printed += ` (+${node.moreOptions})`;
  return printed;
}

const joinLine = (line: readonly ScreenNode[], print: typeof printNode): string =>
  line.map((node, index) => (index === 0 ? '' : node.join === 'cell' ? ' | ' : ' ') + print(node)).join('');

export const printLine = (line: readonly ScreenNode[]): string => joinLine(line, printNode);

/** The words of a line as a person reads them: a link in a sentence is just its words. */
export const printSentence = (line: readonly ScreenNode[]): string =>
  line.map(({ name, touches }, index) => (index === 0 || touches ? '' : ' ') + name).join('');

export const printNodes = (nodes: readonly ScreenNode[], print = printNode): string =>
  screenLines(nodes)
    .map((line) => joinLine(line, print))
    .join('\n');

export function printHeader({ kind, title, location, tab, facts = [] }: Screen): string {
  const tabs = tab && tab.count > 1 ? [`tab ${tab.number} of ${tab.count}`] : [];
  return `${kind}: ${[title, location, ...tabs, ...facts].filter(Boolean).map(plain).join(' | ')}`;
}

const screens = (count: number): string => {
  const rounded = Math.max(0.1, Math.round(count * 10) / 10);
  return `${rounded} ${rounded === 1 ? 'screen' : 'screens'}`;
};

function printBody({ front, nodes, above, below, cut }: Screen, print: typeof printNode): string {
  return [
    front && `In front: ${front.kind}${front.text ? ` ${quote(front.text)}` : ''}`,
    above && `More above: ${screens(above)}`,
    printNodes(nodes, print),
    cut && `Cut: ${cut} more items`,
    below && `More below: ${screens(below)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export const printScreen = (screen: Screen, print = printNode): string =>
  `${printHeader(screen)}\n${printBody(screen, print)}`.trimEnd();

/** A control by role and name alone. */
export const labelOf = ({ role, name }: ScreenNode): string => `${role} ${quote(name)}`;
