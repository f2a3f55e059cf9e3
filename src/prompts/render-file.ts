import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Message, message } from '../core/message.ts';
import { isFile, isInside } from '../util/paths.ts';
import { type Catalogue, EXTENSIONS } from './catalogue.ts';
import { PromptFile } from './prompt-file.ts';
import type { Prompts } from './prompts.ts';
import { refuse } from './template/fault.ts';
import type { Piece } from './template/output.ts';

import { type Loader, renderTemplate } from './template/render-template.ts';

/** Makes a folder the top layer without listing it, since it may be as large as a home folder. */
function loaderBeside(folder: string, catalogue: Catalogue): Loader {
  return {
    find(name, from) {
      const paths = [name, ...EXTENSIONS.map((extension) => name + extension)]
        .filter((candidate) => EXTENSIONS.some((extension) => candidate.endsWith(extension)))
        .map((candidate) => join(folder, candidate));
      const path = paths.find((candidate) => isInside(folder, candidate) && isFile(candidate));
      if (!path || resolve(path) === resolve(from.file) || catalogue.fileOf(from)) return catalogue.find(name, from);
      return new PromptFile(name, path, { name: folder, folder }).template;
    },
    explainMissing: (name) => catalogue.explainMissing(name),
  };
}

/** The prompt of that name or at that path. Undefined for a file outside the layers. */
export const layeredFile = ({ catalogue }: Prompts, pathOrName: string): PromptFile | undefined =>
  isFile(pathOrName)
    ? catalogue.files().find(({ path }) => resolve(path) === resolve(pathOrName))
    : (catalogue.lookUp(pathOrName)[0] ??
      refuse(`There is no file ${pathOrName}. ${catalogue.explainMissing(pathOrName)}`));

/** Untrimmed. A chat's marks print as lines. */
const printPieces = (pieces: Piece[]): string =>
  pieces.map(({ text, mark }) => (mark ? `\n--- ${mark} ---\n` : text)).join('');

export const renderMessage = (prompts: Prompts, said: Message): string => printPieces(prompts.pieces(said));

/** Renders the template at a path, or the prompt of that name. */
export function renderFile(prompts: Prompts, pathOrName: string, vars: Record<string, unknown>): string {
  const { catalogue } = prompts;
  const layered = layeredFile(prompts, pathOrName);
  // The user named this file, so it may be a link to anywhere.
  const anywhere = () => ({ name: 'file', folder: dirname(realpathSync.native(pathOrName)) });
  const file = layered ?? new PromptFile(basename(pathOrName), pathOrName, anywhere());
  const { template } = file;
  const declared = layered ? catalogue.declared(file.name, 'vars') : template.front.vars;
  const variables = prompts.variablesOf(message(file.name, vars), declared);
  return printPieces(
    renderTemplate(template, variables, layered ? catalogue : loaderBeside(dirname(pathOrName), catalogue)),
  );
}
