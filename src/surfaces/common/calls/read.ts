import { z } from 'zod';
import { defineCall } from '../call.ts';
import type { Traits } from '../driver.ts';

export const read = ({ offers }: Traits) =>
  defineCall({
    name: 'read',
    does: 'report',
    effect: 'read',
    args: { part: z.number().int().positive().default(1) },
    offered: offers?.read,
    run: (driver, { part }) => driver.read(part),
  });
