import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';

export const visionSettings = {
  vision: setting(z.enum(['auto', 'on', 'off']).default('auto'), {
    help: 'show the model a marked screenshot: on, off, or auto for when the text says too little',
    can: (own, asked) => (own === 'off' ? own : asked),
    value: 'WHEN',
  }),
  coordinates: setting(z.enum(['pixels', '0-1000']).optional(), {
    help: "how the grounding model gives a point: pixels or 0-1000 (default: by the model's name)",
    can: 'tune',
    value: 'KIND',
  }),
};

export type VisionSettings = SettingsOf<typeof visionSettings>;
