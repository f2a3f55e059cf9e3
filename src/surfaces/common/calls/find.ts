import { z } from 'zod';
import { defineCall } from '../call.ts';
import type { Traits } from '../driver.ts';

export const find = ({ offers }: Traits) =>
  defineCall({
    name: 'find',
    does: 'search',
    effect: 'read',
    args: { text: z.string().trim().min(1) },
    offered: offers?.read,
    run: (driver, { text }) => driver.find(text),
  });
