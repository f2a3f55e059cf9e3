import { ActionError } from '../../core/errors.ts';
import { between } from '../../core/geometry.ts';
import type { Bounds } from '../../core/screen.ts';
import { ProtocolError } from './cdp/connection.ts';
import type { FramePlace } from './page/frames.ts';
import type { Box } from './page/geometry.ts';
import type { Seen, SeenNode, View } from './page/look.ts';
import type { PageDocument } from './page-document.ts';

const MAX_FRAME_DEPTH = 6;
const MAX_SEALED_DEPTH = 8;
/** The walk of a whole page stops itself after half of this, and its nodes must then still be named and sent. */
export const WHOLE_PAGE_MS = 40_000;

/** A node with the document that it is in, and its place among that document's nodes. */
export interface Found {
  node: SeenNode;
  document: PageDocument;
  index: number;
}

export interface Gathered extends Omit<Seen, 'nodes' | 'drawings'> {
  drawings: Bounds[];
  found: Found[];
  documents: PageDocument[];
  /** How many frames could not be read. */
  silentFrames: number;
}

async function lookAt(document: PageDocument, view: View): Promise<Seen> {
  const look = () => document.callWithin(view.whole ? WHOLE_PAGE_MS : 0, 'look', view);
  let seen = await look();
  for (let depth = 0; seen.sealed && depth < MAX_SEALED_DEPTH; depth++) {
    const opened = await Promise.all(Array.from({ length: seen.sealed }, (_, index) => document.unseal(index)));
    if (!opened.includes(true)) break;
    seen = await look();
  }
  return seen;
}

const outOf = ({ x, y, scale }: FramePlace, inner: Bounds): Bounds => ({
  x: Math.round(x + inner.x * scale),
  y: Math.round(y + inner.y * scale),
  width: Math.round(inner.width * scale),
  height: Math.round(inner.height * scale),
});

const into = ({ x, y, scale }: FramePlace, outer: Box): Box => ({
  left: (outer.left - x) / scale,
  top: (outer.top - y) / scale,
  right: (outer.right - x) / scale,
  bottom: (outer.bottom - y) / scale,
});

async function gatherFrame(
  parent: PageDocument,
  slot: SeenNode,
  view: View,
  depth: number,
): Promise<Gathered | undefined> {
  const { key, frame } = slot;
  const document = key && frame && depth < MAX_FRAME_DEPTH ? await parent.frame(key) : undefined;
  if (!key || !frame || !document) return undefined;
  const inner = await gather(document, { ...view, clip: into(frame, frame.clip) }, depth + 1);
  const centres = inner.found.map(({ node }) => {
    node.origin ??= parent.tab.origins.get(document.frameId) ?? 'null';
    const bounds = outOf(frame, node.bounds ?? { x: 0, y: 0, width: 0, height: 0 });
    node.bounds = bounds;
    return { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
  });
  inner.drawings = inner.drawings.map((drawing) => outOf(frame, drawing));
  if (!frame.isPartlyCovered) return inner;
  const hidden = (await parent.call('hiddenAt', key, centres))?.result ?? [];
  return { ...inner, found: inner.found.filter((_, index) => !hidden[index]) };
}

/** A frame that has just gone, or that hangs, is left out; its page is still worth seeing. */
function skipFrame(error: unknown): undefined {
  if (error instanceof ProtocolError || error instanceof ActionError) return undefined;
  throw error;
}

/** What a document shows, with the content of each frame in the frame's place. */
export async function gather(document: PageDocument, view: View, depth = 0): Promise<Gathered> {
  const { nodes, ...seen } = await lookAt(document, view);
  const slots = nodes.filter((node) => node.frame);
  const frames = await Promise.all(slots.map((slot) => gatherFrame(document, slot, view, depth).catch(skipFrame)));
  return {
    ...seen,
    unvisited: frames.reduce((sum, frame) => sum + (frame?.unvisited ?? 0), seen.unvisited),
    stop: seen.stop ?? frames.find((frame) => frame?.stop)?.stop,
    isTooDeep: seen.isTooDeep || frames.some((frame) => frame?.isTooDeep),
    isVirtual: seen.isVirtual || frames.some((frame) => frame?.isVirtual),
    silentFrames: frames.reduce((sum, frame) => sum + (frame?.silentFrames ?? 1), 0),
    drawings: [
      ...seen.drawings.map(({ left, top, right, bottom }) => between(left, top, right, bottom)),
      ...frames.flatMap((frame) => frame?.drawings ?? []),
    ],
    found: nodes.flatMap((node, index) =>
      node.frame ? (frames[slots.indexOf(node)]?.found ?? []) : { node, document, index },
    ),
    documents: [document, ...frames.flatMap((frame) => frame?.documents ?? [])],
  };
}
