import { escapeTags } from '../../../core/message.ts';
import { printLine } from '../../../core/print-screen.ts';
import { hasState, screenLines } from '../../../core/screen.ts';
import type { SurveyNode } from '../../../core/survey.ts';

export interface PagePart {
  text: string;
  /** The heading, and the table's first row, that the part begins under. */
  above?: string;
}

export interface TextLine {
  text: string;
  kind: 'heading' | 'row' | 'text';
}

function asText(node: SurveyNode, withAddresses: boolean): SurveyNode {
  if (node.role === 'heading') return { role: 'heading', name: node.name, level: node.level ?? 1 };
  const words = [node.name, node.value].filter(Boolean).join(': ');
  const marks = [hasState(node, 'checked') && '✓', withAddresses && node.href && `<${node.href}>`];
  return { role: 'text', name: [words, ...marks].filter(Boolean).join(' '), ...(node.join && { join: node.join }) };
}

export const textLines = (nodes: readonly SurveyNode[], withAddresses: boolean): TextLine[] =>
  screenLines(nodes.map((node) => asText(node, withAddresses))).map((line) => ({
    text: escapeTags(printLine(line)),
    kind: line[0]?.role === 'heading' ? 'heading' : line.some(({ join }) => join === 'cell') ? 'row' : 'text',
  }));

/** Cuts between lines, so that no row is torn. Only a line that is longer than a part is cut inside. */
export function inParts(lines: readonly TextLine[], length: number): PagePart[] {
  const parts: PagePart[] = [];
  const pieceOf = new RegExp(`.{1,${length}}`, 'gsu');
  let heading = '';
  let firstRow = '';
  for (const { text, kind } of lines) {
    if (kind !== 'row') firstRow = '';
    for (const piece of text.match(pieceOf) ?? []) {
      const last = parts.at(-1);
      const above = [heading, firstRow]
        .filter(Boolean)
        .join('\n')
        .slice(0, length / 4);
      if (last && last.text.length + piece.length < length) last.text += `\n${piece}`;
      else parts.push({ text: piece, ...(above && { above }) });
    }
    if (kind === 'heading') heading = text;
    if (kind === 'row') firstRow ||= text;
  }
  return parts;
}
