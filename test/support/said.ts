import { fileURLToPath } from 'node:url';
import { message } from '../../src/core/message.ts';
import { Prompts } from '../../src/prompts/prompts.ts';
import { escapeRegExp } from '../../src/util/text.ts';

const folder = fileURLToPath(new URL('../../prompts/default', import.meta.url));
const prompts = new Prompts([{ name: 'default', folder }]);

/** Stands for any value of a variable that the prompt prints. */
export const ANY = 'ANYVALUE';

/** Matches a text in which this prompt was said with these variables, however the prompt is worded. */
export const said = (prompt, vars) =>
  new RegExp(escapeRegExp(prompts.render(message(prompt, vars))).replaceAll(ANY, '.*?'));
