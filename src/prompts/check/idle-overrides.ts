import { existsSync, readdirSync } from 'node:fs';
import { didYouMean } from '../../util/nearest.ts';
import { packagePath } from '../../util/package-root.ts';
import { isCardPattern } from '../card-matches.ts';
import { type Catalogue, isShipped } from '../catalogue.ts';
import { nearestPrompt } from '../nearest-prompt.ts';
import type { PromptFile } from '../prompt-file.ts';
import { type Fault, faultAt, MAX_FAULTS } from '../template/fault.ts';
import { walk } from '../template/walk.ts';
import { ancestorsOf } from './analysis.ts';

const startOf = ({ path }: PromptFile, text: string, severity?: Fault['severity']): Fault =>
  faultAt({ file: path, text: '' }, 0, text, severity);

/** For a file that no lower layer has and that nothing includes. Declaring variables makes it a new prompt. */
export function checkNewFile(file: PromptFile, catalogue: Catalogue): Fault[] {
  if (file.layer.translates) return [startOf(file, `There is no prompt "${file.name}" to translate.`, 'warning')];
  const profile = readdirSync(packagePath('prompts')).find((name) =>
    existsSync(packagePath('prompts', name, `${file.name}.md`)),
  );
  if (profile && !isShipped(file))
    return [startOf(file, `This file has effect only with the profile "${profile}".`, 'warning')];
  const others = catalogue.files().flatMap(({ name, layer }) => (layer === file.layer ? [] : [name]));
  const meant = nearestPrompt(file.name, others);
  if (!meant && file.template.front.vars) return [];
  let hint = meant ? `Did you mean "${meant}"?` : '"errand prompts list" names those that exist.';
  if (file.template.front.match) hint = 'A card belongs in the folder "cards".';
  return [startOf(file, `This file overrides nothing: there is no prompt "${file.name}". ${hint}`)];
}

/** For a file whose extension is not a template's. */
export function checkIgnoredFile(file: PromptFile, catalogue: Catalogue): Fault[] {
  const stem = file.name.replace(/\.(j2|jinja|markdown|mdx|tmpl|html|prompt)$/i, '');
  const meant = stem !== file.name || catalogue.lookUp(stem).length > 0 || file.name === 'cards';
  const text = 'This file overrides nothing: only .md, .txt and .jinja2 files are read. Rename it.';
  if (file.isLinkToFolder) return [startOf(file, 'A link to a folder is not followed. Copy the folder instead.')];
  return meant ? [startOf(file, text)] : [];
}

export function checkTwins(file: PromptFile, catalogue: Catalogue): Fault[] {
  const first = catalogue.versions(file.name).find(({ layer }) => layer === file.layer);
  return first === file ? [] : [startOf(file, `This file is hidden by ${first?.path}, of the same name. Keep one.`)];
}

export function checkBlocks(file: PromptFile, catalogue: Catalogue): Fault[] {
  const { template } = file;
  const blocks = [...template.blocks.values()];
  if (blocks.length === 0) return [];
  const ancestors = ancestorsOf(template, catalogue);
  if (ancestors.length === 0) {
    const onlyBlocks = template.body.every(
      (node) => node.kind === 'block' || (node.kind === 'text' && !node.text.trim()),
    );
    const lost = [...(catalogue.below(file)[0]?.template.blocks.keys() ?? [])].some(
      (name) => !template.blocks.has(name),
    );
    const text = `These blocks replace the whole prompt. To keep the rest, start with {% extends "${file.name}" %}.`;
    return onlyBlocks && lost ? [faultAt(template, template.front.bodyStart, text, 'warning')] : [];
  }
  const inherited = new Set(ancestors.flatMap((ancestor) => [...ancestor.blocks.keys()]));
  const nested = new Set(blocks.flatMap(({ body }) => [...walk(body)]));
  const idle = blocks.filter((block) => !inherited.has(block.name) && !nested.has(block));
  return idle.slice(0, MAX_FAULTS).flatMap(({ name, at }) => {
    // The same overrides must serve with and without a profile that replaces the whole prompt.
    if (catalogue.below(file).some((lower) => lower.template.blocks.has(name) && !ancestors.includes(lower.template))) {
      const text = `The block "${name}" has no effect while ${ancestors.at(-1)?.file} replaces this prompt.`;
      return isShipped(file) ? [] : [faultAt(template, at, text, 'warning')];
    }
    const owner = catalogue.files().find((other) => other !== file && other.source.text.includes(`block ${name} `));
    const choices = inherited.size > 0 ? ` There are: ${[...inherited].join(', ')}.` : ' Its parent has no blocks.';
    const hint = didYouMean(name, inherited) || (owner ? ` The prompt "${owner.name}" has one of that name.` : choices);
    return faultAt(template, at, `The block "${name}" overrides nothing.${hint}`);
  });
}

export function checkCard(file: PromptFile, catalogue: Catalogue): Fault[] {
  const { template } = file;
  if (!catalogue.matchOf(file.name)) {
    return [startOf(file, 'This card is never sent: it needs front matter such as match: ["shop.example"].')];
  }
  const forms = 'Give a host, a host with a path (* for any part), an Android package or a program name.';
  if (template.front.match?.length === 0) {
    const text = `This card is never sent, as its match is empty. ${forms}`;
    return [faultAt(template, template.text.search(/^match/m), text, 'warning')];
  }
  return (template.front.match ?? [])
    .filter((pattern) => !isCardPattern(pattern))
    .map((pattern) => faultAt(template, template.text.indexOf(pattern), `"${pattern}" can never match. ${forms}`));
}
