import { z } from 'zod';
import { defineCall } from '../call.ts';

const MAX_SECONDS = 60;

export const wait = () =>
  defineCall({
    name: 'wait',
    does: 'wait',
    effect: 'read',
    args: { seconds: z.number().min(0).max(MAX_SECONDS) },
    run: (driver, { seconds }) => driver.wait(seconds * 1000),
  });
