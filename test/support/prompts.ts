// Ways to assert which prompt was used, and with what, so that no test need repeat a prompt's words.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { message } from '../../src/core/message.ts';
import { Prompts } from '../../src/prompts/prompts.ts';
import { ROOT, tempDir } from './cli.ts';

const folder = join(ROOT, 'prompts/default');
const shipped = new Prompts([{ name: 'default', folder }]);

/** What a shipped prompt says with these variables. */
export const says = (name, vars = {}) => shipped.render(message(name, vars));

/** For `said`: stands for any value of a variable that the prompt prints. */
export const ANY = 'ANYVALUE';

/** Matches a text that holds what `says` gives. */
export const said = (name, vars) =>
  new RegExp(
    says(name, vars)
      .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
      .replaceAll(ANY, '.*?'),
  );

/** The names of the prompts with which a run's calls failed or its agent was advised, in order. */
export const codesOf = ({ events }) => events.flatMap(({ code, type }) => (type !== 'computed' && code) || []);

function tracing(prompt) {
  const [, head = ''] = /^---\n(.*?)\n---\n/s.exec(readFileSync(join(folder, `${prompt}.md`), 'utf8')) ?? [];
  const vars = Object.keys(parse(head)?.vars ?? {}).map((name) => `, "${name}": ${name} | default(none)`);
  return `⟦{{ {"prompt": "${prompt}"${vars.join('')} } | tojson }}⟧{% include "${prompt}" %}`;
}

/** A layer that starts each of these prompts with its name and variables, for where they are not known beforehand. */
export const tracedPrompts = (...prompts) =>
  tempDir(Object.fromEntries(prompts.map((prompt) => [`${prompt}.md`, tracing(prompt)])));

/** Each use of a traced prompt in what a model was sent, as `{ prompt, ...variables }`. */
export const tracesIn = (text) => [...text.matchAll(/⟦(.*?)⟧/g)].map(([, json]) => JSON.parse(json));

/** The last use of that prompt. */
export const traceOf = (text, name) => tracesIn(text).findLast(({ prompt }) => prompt === name);
