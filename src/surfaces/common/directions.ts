export const DIRECTIONS = ['down', 'up', 'left', 'right', 'bottom', 'top'] as const;

export type Direction = (typeof DIRECTIONS)[number];

/** A direction in which to scroll by one step. The other two go as far as there is. */
export type Step = Exclude<Direction, 'top' | 'bottom'>;

export const isStep = (direction: Direction): direction is Step => direction !== 'top' && direction !== 'bottom';

export const stepTowards = (direction: Direction): Step =>
  isStep(direction) ? direction : direction === 'top' ? 'up' : 'down';

export const isVertical = (direction: Direction): boolean => direction !== 'left' && direction !== 'right';

/** 1 towards the right or the bottom, and -1 away from them. */
export const signOf = (direction: Direction): number => (['down', 'right', 'bottom'].includes(direction) ? 1 : -1);
