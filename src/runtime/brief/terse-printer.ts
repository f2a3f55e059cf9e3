import { printNode } from '../../core/print-screen.ts';
import { isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';

/** The name of a control with the row's own words taken out, as in `Select {}`. Undefined if it has none of them. */
function phraseOf(control: ScreenNode, line: ScreenNode[]): string | undefined {
  const words = line.find((other) => other !== control && other.name && control.name.includes(other.name))?.name;
  return words && control.name.replace(words, '{}');
}

/** The boxes of rows whose names only repeat their rows, in the phrase of the row above. */
function repeatedLabels({ nodes }: Screen): Set<ScreenNode> {
  const repeated = new Set<ScreenNode>();
  let above: string | undefined;
  for (const line of screenLines(nodes)) {
    const box = line.find((node) => isControl(node) && /^(checkbox|radio)$/.test(node.role));
    const phrase = box && phraseOf(box, line);
    if (box && phrase && phrase === above) repeated.add(box);
    above = phrase;
  }
  return repeated;
}

const MIN_OPTIONS = 5;

/** Prints a screen's nodes without what their rows, or the controls above them, have said already. */
export function tersePrinter(screen: Screen): typeof printNode {
  const repeated = repeatedLabels(screen);
  const listOf = ({ options, moreOptions }: ScreenNode) => JSON.stringify([options, moreOptions]);
  return (node) => {
    if (repeated.has(node)) return printNode({ ...node, name: '…' });
    const isLong = (node.options?.length ?? 0) >= MIN_OPTIONS;
    const first = isLong ? screen.nodes.find((other) => listOf(other) === listOf(node)) : undefined;
    if (!first || first.id === node.id) return printNode(node);
    return `${printNode({ ...node, options: [], moreOptions: 0 })} options: as [${first.id}]`;
  };
}
