export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

export const range = (shares: readonly number[]): string => shares.map(percent).join(' to ');

export const whole = (count: number): string => Math.round(count).toLocaleString('en');

export const dollars = (cost: number | null): string =>
  cost === null ? 'unknown' : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
