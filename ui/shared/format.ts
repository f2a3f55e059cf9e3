import type { Usage } from '../../src/core/model.ts';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const figure = (count: number): string => count.toLocaleString('en', { maximumFractionDigits: 1 });

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export const tokensOf = ({ inputTokens, outputTokens }: Usage): string => COMPACT.format(inputTokens + outputTokens);

export function price(cost: number | null | undefined): string {
  if (cost === null || cost === undefined) return '–';
  return `$${cost.toFixed(cost === 0 || cost >= 1 ? 2 : 4)}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const when = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

export const percent = (share: number): string => `${figure(100 * share)}%`;
