const PATHS = {
  play: 'M5 3l8 5-8 5z',
  pause: 'M5.5 3v10M10.5 3v10',
  stop: 'M4 4h8v8H4z',
  record: 'M8 2a6 6 0 100 12A6 6 0 008 2zM8 6.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3z',
  send: 'M8 13V3M4 7l4-4 4 4',
  check: 'M3 8.5l3.2 3L13 4.5',
  cross: 'M4 4l8 8M12 4l-8 8',
  warning: 'M8 2.5l6 11H2zM8 7v2.5M8 11.5v.01',
  clock: 'M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3l2 1.5',
  file: 'M4 2h5l3 3v9H4zM6 8h4M6 11h4',
  bars: 'M3 13V8M8 13V3M13 13V6',
  layers: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  contrast: 'M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5h3M8 8h4M8 11h3',
  undo: 'M5.5 3L3 5.5 5.5 8M3 5.5h6.5a3.5 3.5 0 010 7H6',
  download: 'M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10',
  code: 'M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5',
  table: 'M2.5 3h11v10h-11zM2.5 6.5h11M2.5 9.8h11M6.5 3v10',
  plus: 'M8 3v10M3 8h10',
};

export type IconName = keyof typeof PATHS;

/** Only ever beside words, or in a control that has a label. */
export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
