import { structuredPatch } from 'diff';

const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

/** The hunks of a unified diff; empty if the texts are the same. */
export function printDiff(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', ended(before), ended(after), '', '', { context: 2 });
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}
