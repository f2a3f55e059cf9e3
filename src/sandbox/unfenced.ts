/** Code without the Markdown fence or the common indent that a model may have put round it. */
export function unfenced(text: string): string {
  const code = text.replace(/\r\n/g, '\n').replace(/^\s*```\w*[ \t]*\n([\s\S]*?)\n?\s*```\s*$/, '$1');
  const lines = code
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indent = /^[ \t]*/.exec(lines[0] ?? '')?.[0] ?? '';
  // The first line may follow its tag after a space that the others lack.
  const isCommon = lines.every((line) => line.startsWith(indent) || line.trim() === '');
  return (isCommon ? lines.map((line) => line.slice(indent.length)) : lines).join('\n').trimStart();
}
