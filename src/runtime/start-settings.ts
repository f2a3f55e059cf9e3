import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { offIsTighter } from '../core/tighter.ts';
import { isFile, isFolder } from '../util/paths.ts';

/** Where work starts, and how a script waits there. */
export const startSettings = {
  url: setting(z.string().trim().min(1).optional(), {
    help: 'the address to start at',
    can: 'choose targets',
    value: 'URL',
  }),
  surface: setting(
    z
      .string()
      .regex(/^(browser|android|desktop)(,(browser|android|desktop))*$/, 'expected browser, android or desktop')
      .default('browser'),
    {
      help: 'where to work: browser, android or desktop, or several with commas',
      can: 'choose targets',
      value: 'NAME',
    },
  ),
  skills: setting(z.boolean().default(true), {
    help: 'play a kept script if the task has its shape',
    can: offIsTighter,
    projectPath: 'skills',
    filesBehind: (folder) =>
      (isFolder(folder) ? readdirSync(folder).sort() : []).map((name) => join(folder, name)).filter(isFile),
  }),
  keepAlive: setting(z.boolean().default(false), {
    help: 'let a script reuse connections, on which the browser sends a request again if they drop',
    can: offIsTighter,
  }),
  scriptWait: setting(z.number().min(0).max(600).default(5), {
    help: 'how long a script waits for a control or a text to appear',
    can: 'tune',
    value: 'SECONDS',
  }),
};
