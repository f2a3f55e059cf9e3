import { styleOf } from './dom.ts';

/** Where a frame's document starts in its parent's viewport, and how much it is scaled. */
export interface FramePlace {
  x: number;
  y: number;
  scale: number;
}

export function contentBoxOf(frame: Element): FramePlace {
  const rect = frame.getBoundingClientRect();
  const style = styleOf(frame);
  const scale = rect.width / ((frame as HTMLElement).offsetWidth || rect.width || 1);
  return {
    x: rect.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: rect.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}
