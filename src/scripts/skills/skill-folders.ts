import { join } from 'node:path';
import type { Environment } from '../../config/environment.ts';
import type { Places } from '../../config/places.ts';
import { isFolder } from '../../util/paths.ts';

export const skillFolders = ({ home, project }: Places) => ({
  home: join(home, 'skills'),
  project: join(project, 'skills'),
});

export const mayHaveSkills = ({ places }: Environment): boolean => Object.values(skillFolders(places)).some(isFolder);
