import { z } from 'zod';
import { commonHosts } from '../../core/host-pattern.ts';
import { setting } from '../../core/setting.ts';

const HOST_PATTERN = /^(\*|(\*\.)?[\p{L}\p{N}_.-]+|\[[\da-f:]+\])(:\d+)?$/iu;

const SIGN_IN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}$/u;

function isKnown(locale?: string, timeZone?: string): boolean {
  try {
    new Intl.DateTimeFormat(locale, { timeZone });
    return locale === undefined || Intl.DateTimeFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    return false;
  }
}

export const browserSettings = {
  browser: setting(z.string().min(1).optional(), {
    help: 'the Chrome, Chromium or Edge program to run',
    can: 'run programs',
    value: 'PROGRAM',
  }),
  viewport: setting(
    z
      .string()
      .regex(/^[1-9]\d{2,3}x[1-9]\d{2,3}$/, 'expected WIDTHxHEIGHT, each from 100 to 9999, such as 1280x720')
      .default('1280x720'),
    { help: 'the size of the page in view', can: 'tune', value: 'WxH' },
  ),
  locale: setting(
    z
      .string()
      .refine((locale) => isKnown(locale), 'expected a language tag such as de-DE')
      .optional(),
    { help: "the language and the formats that pages are told of (default: the system's)", can: 'tune', value: 'TAG' },
  ),
  timezone: setting(
    z
      .string()
      .refine((zone) => /^[a-z]/i.test(zone) && isKnown(undefined, zone), 'expected a time zone such as Europe/Berlin')
      .optional(),
    { help: "the time zone that pages are told of (default: the system's)", can: 'tune', value: 'ZONE' },
  ),
  headed: setting(z.boolean().default(false), { help: 'show the browser window', can: 'tune' }),
  cdp: setting(z.string().min(1).optional(), {
    help: 'work in a browser that is already running: its debugging address, its data folder, or auto',
    can: 'choose targets',
    value: 'URL',
    secret: true,
  }),
  as: setting(z.string().regex(SIGN_IN_NAME, 'expected a name of letters, digits and _ . @ -').optional(), {
    help: 'start signed in, as saved by "errand login"',
    can: 'use keys',
    value: 'NAME',
  }),
  allowHost: setting(
    z
      .array(z.string().regex(HOST_PATTERN, 'expected a host such as shop.test, *.shop.test or localhost:3000'))
      .default([]),
    { help: 'open pages only on this host (*.shop.test covers its subdomains)', can: commonHosts, value: 'HOST' },
  ),
  allowPath: setting(z.array(z.string().min(1)).default([]), {
    help: 'a file or folder that the agent may upload from, or open on the desktop',
    can: 'reach files',
    value: 'PATH',
    path: true,
  }),
  downloadDir: setting(z.string().min(1).optional(), {
    help: 'where downloads go (default: downloads in the data folder)',
    can: 'reach files',
    value: 'DIR',
    path: true,
  }),
  proxy: setting(z.string().min(1).optional(), {
    help: "the browser's proxy, such as http://user:password@host:3128",
    can: 'choose targets',
    value: 'URL',
    secret: true,
  }),
  basicAuth: setting(z.array(z.string().regex(/^[^:]+:.*@[^@]+$/, 'expected USER:PASSWORD@HOST')).default([]), {
    help: "answer a host's basic authentication",
    can: 'use keys',
    value: 'USER:PASSWORD@HOST',
    secret: true,
  }),
  certificate: setting(z.array(z.string().min(1)).default([]), {
    help: "trust this private certificate or authority's file",
    can: 'use keys',
    value: 'FILE',
    path: true,
  }),
};

export type BrowserSettings = z.output<z.ZodObject<typeof browserSettings>>;
