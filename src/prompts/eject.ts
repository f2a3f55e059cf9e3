import { join, resolve } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { sha256 } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';
import { isThere } from '../util/paths.ts';
import type { Catalogue } from './catalogue.ts';
import type { Compiled } from './compile.ts';
import type { PromptFile } from './prompt-file.ts';
import { unknown } from './template/builtin.ts';
import { type Fault, faultAt, refuse } from './template/fault.ts';
import { mentions } from './template/walk.ts';
import { printFields } from './variable-types.ts';
import { writeOut } from './write-out.ts';

/** The source of a template without its front matter, or that of one block with its tags. */
export function textToCopy({ text, front, blocks }: Compiled, block?: string): string {
  if (block === undefined) return text.slice(front.bodyStart);
  const found = blocks.get(block);
  return found ? `${text.slice(found.at, text.indexOf('%}', found.end))}%}\n` : '';
}

const hashOf = (text: string): string => sha256(text).slice(0, 16);

/** An override to add to one block in, whichever layers lie below it. */
export const blockAddition = (name: string, block: string): string =>
  `{% extends ${JSON.stringify(name)} %}\n{% block ${block} %}{{ super() }}{% endblock %}\n`;

function blockOverride(name: string, block: string, template: Compiled): string {
  const body = template.blocks.get(block)?.body ?? [];
  // A copy of a block that adds to its parent would add the same again, and one of an empty block would only hide
  // what a profile puts there.
  if (body.length === 0 || mentions(body, 'super')) return blockAddition(name, block);
  return `{% extends ${JSON.stringify(name)} %}\n${textToCopy(template, block)}`;
}

/** An override that changes nothing until it is edited. */
export function ejectedText(catalogue: Catalogue, name: string, block?: string): string {
  const versions = catalogue.versions(name);
  const blocks = [...new Set(versions.flatMap(({ template }) => [...template.blocks.keys()]))];
  const file =
    versions.find((version) => block === undefined || version.template.blocks.has(block)) ??
    refuse(`${unknown('block', block ?? '', blocks)} "${name}" has: ${blocks.join(', ') || 'none'}.`);
  const { template, layer } = file;
  if (block === undefined && writeOut(catalogue, file) === undefined) {
    return `{% ${blocks.length > 0 ? 'extends' : 'include'} ${JSON.stringify(name)} %}\n`;
  }

  const variables = catalogue.declared(name, 'vars');
  const record = JSON.stringify({ layer: layer.name, block, sha256: hashOf(textToCopy(template, block)) });
  const head = `---\nejected: ${record}\n${variables?.size ? `# Variables: ${printFields(variables)}\n` : ''}---\n`;
  return head + (block === undefined ? writeOut(catalogue, file) : blockOverride(name, block, template));
}

/** Writes such an override into `folder`. Returns its path. */
export function eject(catalogue: Catalogue, written: string, folder: string, block?: string): string {
  const versions = catalogue.lookUp(written);
  const { name } = versions[0] ?? refuse(catalogue.explainMissing(written));
  const own = versions.find(({ layer }) => resolve(layer.folder) === resolve(folder));
  const path = own?.path ?? join(folder, `${name}.md`);
  if (isThere(path)) throw new ErrandError('input', `${path} already exists. Edit it, or move it away first.`);
  writeAtomically(path, ejectedText(catalogue, name, block));
  return path;
}

export function checkEjected(file: PromptFile, catalogue: Catalogue): Fault[] {
  const { template } = file;
  const { ejected } = template.front;
  const origin = ejected && catalogue.below(file).find(({ layer }) => layer.name === ejected.layer);
  const now = origin && hashOf(textToCopy(origin.template, ejected.block));
  if (!now || now === ejected?.sha256) return [];
  const text =
    `The default has changed since this file was ejected. Compare them with "errand prompts diff ${file.name}", ` +
    `then set sha256 to "${now}".`;
  return [faultAt(template, template.text.search(/^ejected/m), text, 'warning')];
}
