import { z } from 'zod';
import { type SettingsOf, setting } from '../../core/setting.ts';

const file = z.string().trim().min(1).optional();

export const answerSettings = {
  schema: setting(file, {
    help: 'a JSON Schema that the answer must fit',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
};

export const rowSettings = {
  out: setting(file, {
    help: 'collect rows into this .csv, .json or .jsonl file',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
  collect: setting(z.boolean().optional(), { help: 'collect rows into the result, with no file', can: 'tune' }),
  rowSchema: setting(file, {
    help: 'a JSON Schema that each collected row must fit',
    can: 'reach files',
    value: 'FILE',
    path: true,
  }),
};

export type RowSettings = SettingsOf<typeof rowSettings>;
