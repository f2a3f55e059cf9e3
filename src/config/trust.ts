import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digest, sha256 } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';
import type { Project } from './environment.ts';
import type { Places } from './places.ts';
import { type Item, projectItems } from './project-items.ts';

const VERSION = 2;

interface Grant {
  version: number;
  folder: string;
  /** A hash of all the project's powers. */
  content: string;
  /** A hash of each guard that it may loosen. Version 1 has none. */
  guards?: string[];
}

/** Whether the project is trusted as it is now and, given one of its guards, whether that was there at the time. */
export type Trust = (guard?: Item) => boolean;

const recordOf = ({ home, cwd }: Places): string => join(home, 'trust', `${sha256(realpathSync(cwd))}.json`);

function grantFor(project: Project): Grant {
  const { powers, guards } = projectItems(project);
  return {
    version: VERSION,
    folder: realpathSync(project.places.cwd),
    content: digest(powers),
    guards: guards.map(digest),
  };
}

function storedGrant(places: Places): Grant | undefined {
  try {
    return existsSync(recordOf(places)) ? JSON.parse(readFileSync(recordOf(places), 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

/** The project's files are hashed once, and only if a question is asked. */
export function trustIn(project: Project): Trust {
  const { places } = project;
  if (places.project === places.home) return () => true;
  let known: { grant: Grant | undefined; holds: boolean } | undefined;
  return (guard) => {
    if (!known) {
      const grant = storedGrant(places);
      known = {
        grant,
        holds: Boolean(grant && grant.version <= VERSION && grant.content === grantFor(project).content),
      };
    }
    return known.holds && (!guard || (known.grant?.guards ?? []).includes(digest(guard)));
  };
}

export const isTrusted = (project: Project): boolean => trustIn(project)();

export const grantTrust = (project: Project): void =>
  writeAtomically(recordOf(project.places), JSON.stringify(grantFor(project)));

export const revokeTrust = (places: Places): void => rmSync(recordOf(places), { force: true });

export const HOW_TO_TRUST = 'If you trust this folder, run "errand trust".';
