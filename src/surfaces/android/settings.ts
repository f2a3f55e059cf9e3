import { z } from 'zod';
import { setting } from '../../core/setting.ts';
import { neverTighter } from '../../core/tighter.ts';

export const androidSettings = {
  device: setting(z.string().min(1).optional(), {
    help: 'the serial of the Android device to use, as `adb devices` lists it (default: ANDROID_SERIAL, or the only one)',
    can: neverTighter,
    value: 'SERIAL',
  }),
};

export type AndroidSettings = z.output<z.ZodObject<typeof androidSettings>>;
