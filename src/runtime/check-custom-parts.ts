import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { type CustomParts, defineAction, defineRole } from '../extensions/common/custom-parts.ts';
import { didYouMean } from '../util/nearest.ts';
import { packagePath } from '../util/package-root.ts';
import type { RunOptions } from './options.ts';

const shippedNames = (folder: string): string[] =>
  readdirSync(packagePath('prompts', 'default', folder)).map((file) => parse(file).name);

const shippedRoles = (): string[] => ['agent', ...shippedNames('roles')];

function refuseTaken(kind: string, own: readonly { name: string }[], shipped: () => string[]): void {
  if (own.length === 0) return;
  const names = [...shipped(), ...own.map(({ name }) => name)];
  const taken = own.find(({ name }) => names.indexOf(name) !== names.lastIndexOf(name));
  if (taken) throw new ErrandError('input', `There is already ${kind} "${taken.name}". Give yours another name.`);
}

/** The objects among a caller's options, checked, as are the roles that models were chosen for. */
export function checkCustomParts(options: RunOptions, rolesWithModels: string[]): CustomParts {
  const actions = [options.actions ?? []].flat().map((action) => defineAction(action));
  const roles = [options.roles ?? []].flat().map((role) => defineRole(role));
  refuseTaken('an action', actions, () => ['at', 'control', ...shippedNames('actions')]);
  refuseTaken('a role', roles, shippedRoles);
  for (const role of rolesWithModels) {
    const known = [...shippedRoles(), ...roles.map(({ name }) => name)];
    if (known.includes(role)) continue;
    const advice = `${didYouMean(role, known)} Roles: ${known.join(', ')}.`;
    throw new ErrandError('input', `--model-for names "${role}", but there is no such role.${advice}`);
  }
  const objectOf = (source: unknown) => (typeof source === 'object' && source !== null ? source : undefined);
  return { schema: objectOf(options.schema), rowSchema: objectOf(options.rowSchema), actions, roles };
}

/** The prompts that custom parts bring with them. A description is text, so it is printed and never read as a template. */
export const suppliedPrompts = ({ actions, roles }: CustomParts): Record<string, string> =>
  Object.fromEntries([
    ...actions.map(({ name, description }) => [`actions/${name}`, `{{ ${JSON.stringify(description)} }}`]),
    ...roles.flatMap(({ name, prompt }) => (prompt === undefined ? [] : [[`roles/${name}`, prompt]])),
  ]);
