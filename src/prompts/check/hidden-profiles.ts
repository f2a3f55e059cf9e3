import type { Catalogue } from '../catalogue.ts';
import type { PromptFile } from '../prompt-file.ts';
import { type Fault, faultAt } from '../template/fault.ts';
import { mentions } from '../template/walk.ts';
import { blockBody, buildsOnLower } from '../write-out.ts';

/** Where a file that lies above every profile would leave out what some of them say in the same prompt. */
export function checkHiddenProfiles(
  file: PromptFile,
  catalogue: Catalogue,
  profiles: [name: string, version: PromptFile][],
): Fault[] {
  const { template } = file;
  const warn = (at: number, hidden: typeof profiles, advice: string): Fault[] => {
    const names = [...new Set(hidden.map(([name]) => name))];
    const whose = names.length > 1 ? `profiles ${names.join(', ')} say` : `profile ${names[0]} says`;
    return names.length > 0
      ? [faultAt(template, at, `This also replaces what the ${whose} here. ${advice}`, 'warning')]
      : [];
  };
  if (!buildsOnLower(catalogue, file)) {
    return warn(template.front.bodyStart, profiles, 'To keep that, add to one block, or save it for one profile.');
  }
  return [...template.blocks.values()].flatMap(({ name, at, body }) => {
    const says = ([, { template: theirs }]: (typeof profiles)[number]) => {
      const block = theirs.blocks.get(name);
      return block && blockBody(theirs, block).trim() !== '';
    };
    return mentions(body, 'super')
      ? []
      : warn(at, profiles.filter(says), 'To keep that, put {{ super() }} in the block.');
  });
}
