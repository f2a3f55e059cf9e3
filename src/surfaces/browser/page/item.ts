import type { ScreenNode } from '../../../core/screen.ts';
import type { Box } from './geometry.ts';

/** A piece of text, a control or a frame, as the walk finds it. */
export interface Item {
  kind: 'text' | 'control' | 'frame';
  node: ScreenNode;
  /** A text's parent, or what to click for a control. */
  element: Element;
  /** The part that is in view. */
  box: Box;
  /** All that its text takes up, where that is more than `box`: what must be hidden to hide the text. */
  extent?: Box;
  /** Items with the same number are in one run of inline content. */
  flow: number;
  /** The table row, and the cell of it, that holds the item. */
  row?: Element | undefined;
  cell?: Element | undefined;
  /** The text node, for a piece of text. */
  text?: Text;
  /** The elements whose text is this control's name. */
  labels?: Element[];
  /** For a link that shares its name with another: where it leads. */
  destination?: string | undefined;
  /** A picture's description. */
  isPicture?: boolean;
  /** A control only by a listener, with nothing to tell a person so. */
  isFaint?: boolean;
  /** A control that shows no text. */
  isWordless?: boolean;
  /** An area that is worked by keys. */
  takesKeys?: boolean;
  /** A scroll area or drop zone: what it holds follows it as items of their own. */
  isArea?: boolean;
  /** A frame that something lies over in part. */
  isPartlyCovered?: boolean;
}
