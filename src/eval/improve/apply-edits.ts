import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { buildsOnLower, writeOut } from '../../prompts/write-out.ts';
import { writeAtomically } from '../../util/files.ts';
import { shorten } from '../../util/text.ts';

export const proposalSchema = z.object({
  reason: z.string().max(600),
  edits: z.array(z.object({ prompt: z.string(), find: z.string(), replace: z.string() })).max(5),
});

export type Proposal = z.output<typeof proposalSchema>;

/**
 * What an override of this prompt starts from. A file that builds on its own name would count twice if it were
 * copied, so it is written out, or else included.
 */
export function editableText({ catalogue }: Prompts, name: string): string | undefined {
  const [file] = catalogue.versions(name);
  if (!file) return /^cards\/\w[\w.-]{0,59}$/.test(name) ? '' : undefined;
  if (!buildsOnLower(catalogue, file)) return file.source.text;
  return writeOut(catalogue, file) ?? `{% include ${JSON.stringify(name)} %}\n`;
}

/** Writes the edited prompts into a folder of their own. Throws if an edit does not fit. */
export function applyEdits(prompts: Prompts, { edits }: Proposal, folder: string): void {
  if (edits.length === 0) throw new ErrandError('input', 'It has no edits.');
  const texts = new Map<string, string>();
  for (const { prompt, find, replace } of edits) {
    const name = prompt.replace(/\.md$/, '');
    const text = texts.get(name) ?? editableText(prompts, name);
    if (text === undefined) throw new ErrandError('input', `There is no prompt "${shorten(name, 80)}".`);
    const parts = text.split(find);
    if (find && parts.length !== 2) {
      throw new ErrandError('input', `"${shorten(find, 80)}" stands ${parts.length - 1} times in ${name}, not once.`);
    }
    texts.set(name, find ? parts.join(replace) : `${text.trimEnd()}\n${replace}\n`.trimStart());
  }
  for (const [name, text] of texts) writeAtomically(join(folder, `${name}.md`), text);
}
