import { z } from 'zod';
import { setting } from '../core/setting.ts';

/** The settings that say where other settings and prompts come from. */
export const layerSettings = {
  prompts: setting(z.array(z.string().trim().min(1)).default([]), {
    help: 'a folder of prompt overrides; the first given wins',
    can: 'add prompts',
    value: 'DIR',
    path: true,
  }),
  profile: setting(z.array(z.string().trim().min(1)).default([]), {
    help: 'a prompt profile, by name or folder; the first given wins (default: small for an embedded model)',
    can: 'add profiles',
    value: 'NAME',
  }),
};
