import { fileURLToPath } from 'node:url';
import { message } from '../../src/core/message.ts';
import { Prompts } from '../../src/prompts/prompts.ts';

const shipped = new Prompts([
  { name: 'default', folder: fileURLToPath(new URL('../../prompts/default', import.meta.url)) },
]);

/** What a shipped prompt says with these variables, so that no test need repeat its words. */
export const says = (name, vars = {}) => shipped.render(message(name, vars));

/** The names of the prompts with which a run's calls failed or its agent was advised, in order. */
export const codesOf = ({ events }) => events.flatMap(({ code, type }) => (type !== 'computed' && code) || []);
