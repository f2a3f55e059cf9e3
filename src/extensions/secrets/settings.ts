import { z } from 'zod';
import { setting } from '../../core/setting.ts';
import { offIsTighter } from '../../core/tighter.ts';

export const secretSettings = {
  bindSecret: setting(z.record(z.string(), z.string().trim().min(1)).default({}), {
    help: 'type this secret only on these hosts, in these apps (app:NAME), or anywhere (*)',
    can: 'use keys',
    value: 'NAME=HOST,…',
  }),
  grantHosts: setting(z.boolean().default(true), {
    help: "let the hosts of --allow-host have secrets with no binding, and Python's requests",
    can: offIsTighter,
  }),
};
