import { InvalidArgumentError } from 'commander';

/** A parser for a flag that takes a whole number from 1. */
export const countUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most.toLocaleString('en')}.`);
  };

/** Takes 0.9 or 90%. */
export function share(text: string): number {
  const value = /^\d*\.?\d+%?$/.test(text) ? Number.parseFloat(text) / (text.endsWith('%') ? 100 : 1) : Number.NaN;
  if (value <= 1) return value;
  throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.9, or a percentage, such as 90%.');
}

export function significance(text: string): number {
  const level = share(text);
  if (level > 0 && level <= 0.5) return level;
  throw new InvalidArgumentError('Give a chance above 0 and up to 0.5, such as 0.05.');
}

/** Gathers a repeated `NAME=VALUE`. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  return { ...earlier, [name]: value };
}
