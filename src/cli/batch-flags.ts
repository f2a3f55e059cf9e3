import { InvalidArgumentError, Option } from 'commander';
import { USUAL_CONCURRENCY } from '../batch/rows-at-once.ts';
import { isEncoding } from '../util/files.ts';
import { countUpTo } from './arguments.ts';

const MAX_CONCURRENCY = 64;

/** A parser for a flag that takes a number. */
export const numberFrom =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most.toLocaleString('en')}.`);
  };

export function rowNumbers(list: string, before: number[] = []): number[] {
  if (/^[1-9]\d*(, ?[1-9]\d*)*$/.test(list)) return [...before, ...list.split(',').map(Number)];
  throw new InvalidArgumentError('Give the numbers of rows, such as 3,17.');
}

export function encodingName(name: string): string {
  if (isEncoding(name)) return name;
  throw new InvalidArgumentError('Give an encoding such as utf-8, windows-1252, windows-1251 or shift_jis.');
}

export const concurrencyOption = (): Option =>
  new Option(
    '--concurrency <N>',
    `rows at once (default: ${USUAL_CONCURRENCY}, or 1 for an embedded model, a phone or a desktop)`,
  ).argParser(countUpTo(MAX_CONCURRENCY));
