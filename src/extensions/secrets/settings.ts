import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';

export const secretSettings = {
  bindSecret: setting(z.record(z.string(), z.string().trim().min(1)).default({}), {
    help: 'type this secret only on these hosts, in these apps (app:NAME), or anywhere (*)',
    can: 'use keys',
    value: 'NAME=HOST,…',
  }),
};

export type SecretSettings = SettingsOf<typeof secretSettings>;
