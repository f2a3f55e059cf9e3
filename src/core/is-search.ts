import type { ScreenNode } from './screen.ts';

const SEARCH = /^\W*(search|filter|find)\b(?!.*\breplace\b)|\b(search|filter)\W*$/i;

/** A search box, or the button of one. */
export const isSearch = ({ role, name }: ScreenNode): boolean =>
  role === 'searchbox' || (SEARCH.test(name) && !/^\W*(save|delete|remove|create|add)\b/i.test(name));
