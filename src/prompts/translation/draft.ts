import { z } from 'zod';
import type { Role, RoleDefinition } from '../../core/role.ts';
import { withoutFence } from '../../util/text.ts';
import { textToCopy } from '../eject.ts';
import { wordsIn } from './lost-parts.ts';
import { explainFaults, faultsIn, type Original } from './translation.ts';

const ATTEMPTS = 3;
/** A shorter text may well be the same in another language. */
const WORDS_THAT_MUST_CHANGE = 4;
/** A translation is not this many times longer or shorter than its original, even into Chinese. */
const MOST_GROWTH = 6;

const reply = z.object({ text: z.string() });

export const translateRole: RoleDefinition<z.output<typeof reply>> = { name: 'translate', reply };

interface Try {
  text: string;
  syntax: string;
  lost: string[];
  added: string[];
  untranslated: boolean;
}

type Translator = Role<{ into: string; name: string; text: string; earlier?: Try }, z.output<typeof reply>>;

/** The text of a translated file, or why the model gave none that keeps the original's variables and blocks. */
export async function draftTranslation(
  original: Original,
  into: string,
  translate: Translator,
): Promise<{ text: string } | { fault: string }> {
  const { template, layer } = original.file;
  const source = textToCopy(template).replace(/\n$/, '');
  const own = wordsIn(template);
  // A profile's file gives way to its translation, and so must hand on what it declares.
  const front = layer.name === 'default' ? '' : template.text.slice(0, template.front.bodyStart);
  let [earlier, fault]: [Try | undefined, string] = [undefined, ''];
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const given = withoutFence((await translate({ into, name: original.key, text: source, earlier })).text).trim();
    const text = `${front}${/^\s*/.exec(source)?.[0]}${given}${/\s*$/.exec(source)?.[0]}\n`;
    const faults = faultsIn(original, text);
    const { words, ...parts } = faults;
    const [before, after] = [own.join('').length, words.join('').length];
    const isSame = own.length >= WORDS_THAT_MUST_CHANGE && own.every((word) => words.includes(word));
    const untranslated =
      isSame || after === 0 || (before > 40 && Math.max(before / after, after / before) > MOST_GROWTH);
    fault = explainFaults(faults) || (untranslated ? 'it is no translation of the whole text' : '');
    if (!fault) return { text };
    earlier = { text: given, ...parts, untranslated };
  }
  return { fault };
}
