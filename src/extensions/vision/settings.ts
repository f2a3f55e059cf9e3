import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';

export const visionSettings = {
  vision: setting(z.enum(['auto', 'on', 'off']).default('auto'), {
    help: 'show the model a marked screenshot: on, off, or auto for when the text says too little',
    can: (own, asked) => (own === 'off' ? own : asked),
    value: 'WHEN',
  }),
  ocr: setting(z.boolean().default(true), {
    help: 'read the words on drawn screens from their pixels',
    can: (own, asked) => own && asked,
  }),
  ocrLanguage: setting(
    z
      .array(
        z.string().regex(/^[a-z]{3}(_[a-z]{3,4}){0,2}$/, "must be one of Tesseract's codes, such as deu or chi_sim"),
      )
      .min(1)
      .max(4)
      .default(['eng']),
    { help: "a language of those words, as Tesseract's code, such as deu", can: 'tune', value: 'CODE' },
  ),
  coordinates: setting(z.enum(['pixels', '0-1000']).optional(), {
    help: "how the grounding model gives a point: pixels or 0-1000 (default: by the model's name)",
    can: 'tune',
    value: 'KIND',
  }),
};

export type VisionSettings = SettingsOf<typeof visionSettings>;
