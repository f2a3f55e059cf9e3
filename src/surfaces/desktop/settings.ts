import { z } from 'zod';
import { setting } from '../../core/setting.ts';

export const desktopSettings = {
  allowApp: setting(z.array(z.string().trim().min(1)).default([]), {
    help: 'a desktop program that the agent may see, open and touch; repeat it for several (default: all)',
    can: 'choose targets',
    value: 'NAME',
  }),
  desktopBackend: setting(z.enum(['auto', 'xa11y']).default('auto'), {
    help: 'how desktop programs are reached: auto is D-Bus under X11 and xa11y elsewhere',
    can: 'tune',
    value: 'auto|xa11y',
  }),
};

export type DesktopSettings = z.output<z.ZodObject<typeof desktopSettings>>;
