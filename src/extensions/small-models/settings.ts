import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';
import { onIsTighter } from '../../core/tighter.ts';

export const smallModelSettings = {
  explore: setting(z.boolean().default(false), {
    help: 'on a web site, let code search, fill in and check, and ask the embedded model small things (on under small)',
    can: 'tune',
  }),
  requireEvidence: setting(z.boolean().default(false), {
    help: 'refuse a done that was not seen, and a send or a deletion that the task does not ask for (on under small)',
    can: onIsTighter,
  }),
  guide: setting(z.boolean().default(false), {
    help: 'lead a small model: controls go by name, and the likely next call is named (on under small)',
    can: 'tune',
  }),
};

/** The settings that ask for structured data, which only the step-by-step loop can give. */
export type DataRequest = Record<'schema' | 'rowSchema' | 'out' | 'collect', unknown>;

export type SmallModelSettings = SettingsOf<typeof smallModelSettings> & DataRequest;
