import type { Bounds } from '../../../core/screen.ts';

/** Scales come in steps of a quarter or so; whatever else the sizes differ by is a border. */
const SCALE_STEP = 0.25;
const MAX_BORDER = 16;

interface Placement {
  /** By how many of the toolkit's units the two sizes still differ. */
  misfit: number;
  toDesktop(extents: Bounds): Bounds;
}

function fit(frame: Bounds, outline: Bounds): Placement {
  const measured = (outline.width + outline.height) / Math.max(1, frame.width + frame.height);
  const misfitAt = (scale: number) =>
    Math.max(Math.abs(outline.width / scale - frame.width), Math.abs(outline.height / scale - frame.height));
  const stepped = Math.max(SCALE_STEP, Math.round(measured / SCALE_STEP) * SCALE_STEP);
  const scale = misfitAt(stepped) <= MAX_BORDER ? stepped : measured;
  const left = outline.x + (outline.width - frame.width * scale) / 2;
  const top = outline.y + (outline.height - frame.height * scale) / 2;
  return {
    misfit: misfitAt(scale) + (scale === stepped ? 0 : MAX_BORDER),
    toDesktop: ({ x, y, width, height }) => ({
      x: Math.round(left + (x - frame.x) * scale),
      y: Math.round(top + (y - frame.y) * scale),
      width: Math.round(width * scale),
      height: Math.round(height * scale),
    }),
  };
}

/**
 * Toolkits report boxes in units and from origins of their own. Laying the window's `frame`, as its toolkit reports
 * it, over the best fitting of its real outlines measures both, for this window on this monitor.
 */
export const placeWindow = (frame: Bounds, outlines: Bounds[]): Placement =>
  outlines.map((outline) => fit(frame, outline)).reduce((best, next) => (next.misfit < best.misfit ? next : best));
