import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { lowerIsTighter, offIsTighter } from '../core/tighter.ts';

export const pythonSettings = {
  pythonTime: setting(z.number().min(0.1).max(3600).default(10), {
    help: "the most that one piece of a model's Python may compute, not counting its calls",
    can: lowerIsTighter,
    value: 'SECONDS',
  }),
  scripter: setting(z.boolean().default(true), {
    help: 'let a plan hand off-screen work to Python',
    can: offIsTighter,
  }),
  scripterSteps: setting(z.int().min(1).default(12), {
    help: 'the most steps for one piece of such work',
    can: lowerIsTighter,
    value: 'N',
  }),
};
