import { posix } from 'node:path';
import { isShipped, SUPPLIED } from './catalogue.ts';
import { Analysis } from './check/analysis.ts';
import { checkExamples, type KnownAction } from './check/examples.ts';
import { checkBlocks, checkCard, checkIgnoredFile, checkNewFile, checkTwins } from './check/idle-overrides.ts';
import { findIncluders } from './check/includers.ts';
import { checkRequiredParts } from './check/required-parts.ts';
import { checkEjected } from './eject.ts';
import type { PromptFile } from './prompt-file.ts';
import { isCard, type Prompts } from './prompts.ts';
import { type Fault, printFault, TemplateError } from './template/fault.ts';

export interface CheckOptions {
  /** Every action of every surface. */
  actions: readonly KnownAction[];
  /** The names of a library user's own roles. */
  roles?: readonly string[];
  /** `overrides` looks only at the user's files and at the prompts that they are part of. */
  scope?: 'all' | 'overrides';
}

/** Finds what is wrong with the prompt files, before a token is spent. */
export function checkPrompts(prompts: Prompts, { actions, roles = [], scope }: CheckOptions): Fault[] {
  const { catalogue } = prompts;
  const inScope = (file: PromptFile): boolean => scope !== 'overrides' || !isShipped(file);
  const files = catalogue.files().filter(inScope);
  const faults = catalogue.ignored.filter(inScope).flatMap((file) => checkIgnoredFile(file, catalogue));
  if (files.length === 0) return faults;

  const attempt = (work: () => unknown): void => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      faults.push(error.fault);
    }
  };
  const includers = findIncluders(catalogue, attempt);
  const registered = new Set([
    ...actions.map(({ name }) => `actions/${name}`),
    ...roles.map((name) => `roles/${name}`),
  ]);

  const checkFile = (file: PromptFile): void => {
    const { name, layer, template } = file;
    const isNew = layer !== SUPPLIED && layer !== prompts.layers.at(-1) && catalogue.below(file).length === 0;
    if (isCard(name)) faults.push(...(includers.has(name) ? [] : checkCard(file, catalogue)));
    else if (isNew && !includers.has(name) && !registered.has(name)) faults.push(...checkNewFile(file, catalogue));
    if (isCard(name) || /(^|\/)examples/.test(name)) faults.push(...checkExamples(template, actions));
    faults.push(...checkTwins(file, catalogue), ...checkBlocks(file, catalogue), ...checkEjected(file, catalogue));
  };
  const checkPrompt = (name: string): void => {
    const versions = catalogue.versions(name);
    const [winner] = versions;
    if (!winner) return;
    // With no declaration, a helper has its includers' variables, and a user's own role has any.
    const undeclared =
      includers.has(name) || !(isCard(name) || versions.some(({ layer }) => layer === prompts.layers.at(-1)));
    const variables = catalogue.declared(name, 'vars') ?? (undeclared ? undefined : new Map());
    const analysis = new Analysis(winner.template, variables, catalogue);
    faults.push(...analysis.faults);
    if (analysis.complete) faults.push(...checkRequiredParts(name, winner.template, analysis, catalogue));
  };

  const prompted = files.filter(
    ({ name }) => !/^(readme|licen[cs]e)$/i.test(posix.basename(name)) || includers.has(name),
  );
  const affected = new Set(prompted.map(({ name }) => name));
  for (const name of affected) for (const includer of includers.get(name) ?? []) affected.add(includer);
  for (const file of prompted) attempt(() => checkFile(file));
  for (const name of affected) attempt(() => checkPrompt(name));

  const distinct = new Map(faults.map((fault) => [printFault(fault), fault]));
  return [...distinct.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
}
