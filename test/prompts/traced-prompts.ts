import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT, tempDir } from '../support/cli.ts';

function tracing(prompt) {
  const [, head = ''] =
    /^---\n(.*?)\n---\n/s.exec(readFileSync(join(ROOT, 'prompts/default', `${prompt}.md`), 'utf8')) ?? [];
  const vars = Object.keys(parse(head)?.vars ?? {}).map((name) => `, "${name}": ${name} | default(none)`);
  return `⟦{{ {"prompt": "${prompt}"${vars.join('')} } | tojson }}⟧{% include "${prompt}" %}`;
}

/** A layer that starts each of these prompts with its name and variables, so that a test need not pin its words. */
export const tracedPrompts = (...prompts) =>
  tempDir(Object.fromEntries(prompts.map((prompt) => [`${prompt}.md`, tracing(prompt)])));

/** Each use of a traced prompt in what a model was sent, as `{ prompt, ...variables }`. */
export const tracesIn = (text) => [...text.matchAll(/⟦(.*?)⟧/g)].map(([, json]) => JSON.parse(json));

/** The last use of that prompt. */
export const traceOf = (text, name) => tracesIn(text).findLast(({ prompt }) => prompt === name);
