import type { Catalogue } from './catalogue.ts';
import { fileExpressions, stringsIn } from './check/references.ts';
import type { PromptFile } from './prompt-file.ts';
import { TemplateError } from './template/fault.ts';
import { parseTemplate } from './template/parse-template.ts';
import type { StatementOf, Template } from './template/syntax.ts';
import { mentions, walk } from './template/walk.ts';

type Block = StatementOf<'block'>;

const SUPER = /(\s*)\{\{(-?)\s*super\(\)\s*(-?)\}\}(\s*)/g;
const INCLUDE = /(\s*)\{%(-?)\s*include\s+["']([^"']+)["']\s*(-?)%\}(\s*)/g;

export const parseText = (text: string): Template => parseTemplate({ file: '', text }, 0);

/** What a block holds, less the white space that its tags strip. */
export function blockBody({ text }: Template, { at, end }: Block): string {
  const [from, to] = [text.indexOf('%}', at) + 2, text.lastIndexOf('{%', end)];
  const body = text[from - 3] === '-' ? text.slice(from, to).trimStart() : text.slice(from, to);
  return text[to + 2] === '-' ? body.trimEnd() : body;
}

export const buildsOnLower = (catalogue: Catalogue, { name, template }: PromptFile): boolean =>
  stringsIn(fileExpressions(template.body)).some((other) => catalogue.lookUp(other)[0]?.name === name);

/** The parent with one block as the child has it. The parent's tags still decide the white space outside it. */
function withBlock(parent: Template, old: Block, child: Template, block: Block): string {
  const inside = ({ text }: Template, { at, end }: Block) => [
    at + (text[at + 2] === '-' ? 3 : 2),
    text.indexOf('%}', end) - (text[text.indexOf('%}', end) - 1] === '-' ? 1 : 0),
  ];
  const [from, to] = inside(parent, old);
  const own = child.text
    .slice(...inside(child, block))
    .replace(
      SUPER,
      (_, before, left, right, after) => (left ? '' : before) + blockBody(parent, old) + (right ? '' : after),
    );
  return parent.text.slice(0, from) + own + parent.text.slice(to);
}

function extended(lower: string, child: Template): string | undefined {
  const isPlain = child.body.every(({ kind }) => kind === 'extends' || kind === 'block' || kind === 'text');
  const blocks = child.body.filter((node) => node.kind === 'block');
  const nested = [...child.blocks.values()].filter((block) => !blocks.includes(block));
  if (!isPlain || nested.some(({ body }) => mentions(body, 'super'))) return undefined;
  let text = lower;
  // Outer blocks come first, so that one which brings its inner blocks along through super() has them replaced next.
  for (const name of parseText(lower).blocks.keys()) {
    const parent = parseText(text);
    const [old, block] = [parent.blocks.get(name), blocks.find((one) => one.name === name)];
    if (old && block) text = withBlock(parent, old, child, block);
  }
  return text;
}

/**
 * A file's template with all that it takes from the layers below written out, so that it stands alone and says the
 * same. Undefined if it builds on them in a way that no one text can stand for.
 */
export function writeOut(catalogue: Catalogue, file: PromptFile): string | undefined {
  const { template } = file;
  const own = template.text.slice(template.front.bodyStart);
  if (!buildsOnLower(catalogue, file)) return own;
  const [next] = catalogue.below(file);
  const lower = next && writeOut(catalogue, next);
  if (lower === undefined) return undefined;
  const isOwnName = (written: string) => catalogue.lookUp(written)[0]?.name === file.name;
  const extendsIn = ({ body }: Template) => [...walk(body)].filter(({ kind }) => kind === 'extends');
  try {
    if (extendsIn(parseText(lower)).length > 0) return undefined;
    const text = stringsIn(extendsIn(template)).some(isOwnName)
      ? extended(lower, template)
      : own.replace(INCLUDE, (tag, before, left, name, right, after) =>
          isOwnName(name) ? (left ? '' : before) + lower.replace(/\n$/, '') + (right ? '' : after) : tag,
        );
    if (text === undefined) return undefined;
    const { body } = parseText(text);
    return stringsIn(fileExpressions(body)).some(isOwnName) || mentions(body, 'super') ? undefined : text;
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}
