import { z } from 'zod';
import { setting } from '../core/setting.ts';

export const secretSettings = {
  bindSecret: setting(z.record(z.string(), z.string().trim().min(1)).default({}), {
    help: 'type this secret only on these hosts, or in these apps (app:NAME)',
    value: 'NAME=HOST,…',
    needsTrust: true,
  }),
};
