import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { onIsTighter } from '../core/tighter.ts';

const file = z.string().trim().min(1).optional();
const unset = z.boolean().optional();

export const planningSettings = {
  verify: setting(unset, {
    help: 'check a claim of success before accepting it (on with a plan, unless --no-verify)',
    can: onIsTighter,
  }),
  reflect: setting(unset, {
    help: 'take stock when progress stalls (on with a plan, unless --no-reflect)',
    can: 'tune',
  }),
  graph: setting(z.boolean().default(true), {
    help: "work out which of a plan's subgoals depend on which",
    can: 'tune',
  }),
};

export const dataSettings = {
  schema: setting(file, {
    help: 'a JSON Schema that the answer must fit',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
  out: setting(file, {
    help: 'collect rows into this .csv, .json or .jsonl file',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
  collect: setting(unset, { help: 'collect rows into the result, with no file', can: 'tune' }),
  rowSchema: setting(file, {
    help: 'a JSON Schema that each collected row must fit',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
};
