import type { Effect } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { type Message, message } from '../core/message.ts';
import { printNode, printNodes } from '../core/print-screen.ts';
import { type Bounds, type Control, isOcr, type Screen } from '../core/screen.ts';
import { fold } from '../util/text.ts';
import type { BoundCall } from './bind-call.ts';

export interface DrawnText {
  controls: Control[];
  /** What the reader of the screen is told of them, or of their absence. */
  note?: Message | undefined;
}

/** Reads words from the pixels of a screenshot. The screens that it gets are not redacted. */
export interface Ocr {
  /** The words that the screen's nodes do not tell, with secrets hidden. Each keeps its id while it stays in view. */
  read(png: Uint8Array, screen: Screen, signal: AbortSignal): Promise<DrawnText>;
  /** Where those words show a secret. */
  secretsIn(png: Uint8Array, screen: Screen): Promise<Bounds[]>;
}

const MATCHES_SHOWN = 5;

const isMiss = ({ prompt }: Message): boolean => prompt.endsWith('/not-found');

/**
 * A surface knows nothing of the words in its pixels, so they are added here to what its `find` and `read` tell.
 * `run` makes the call itself.
 */
export async function withDrawnText(
  { action, args }: BoundCall,
  screen: Screen,
  run: () => Promise<Effect>,
): Promise<Effect> {
  const words = screen.nodes.filter(isOcr);
  const adding = (effect: Effect, said: Message) => ({ ...effect, says: [...(effect.says ?? []), said] });
  if (action.name === 'read' && args.part === 1 && words.length > 0) {
    return adding(await run(), message('effects/vision/read', { text: printNodes(words) }));
  }
  if (action.does !== 'search' || !(screen.drawn || words.length > 0)) return run();

  const text = String(args.text);
  const matches = words.filter(({ name }) => fold(name).includes(fold(text)));
  const found = message('effects/vision/found', {
    count: matches.length,
    matches: matches.slice(0, MATCHES_SHOWN).map(printNode),
  });
  // A phone's search would swipe them out of view, and that of a screen with no tree would fail.
  if (matches.length > 0 && (screen.kind === 'App' || !screen.drawn)) return { says: [found] };
  // A page's own miss tells of all that is drawn on it, in view or not.
  const hedged = (miss: Message) => (screen.kind === 'Page' ? miss : message('effects/vision/not-in-pixels', { miss }));
  const missed = (miss: Message) => (matches.length > 0 ? found : hedged(miss));
  try {
    const effect = await run();
    const miss = effect.says?.find(isMiss);
    if (miss) return { ...effect, says: [missed(miss)] };
    return matches.length > 0 ? adding(effect, found) : effect;
  } catch (error) {
    if (!(error instanceof ActionError && isMiss(error.advice))) throw error;
    if (matches.length > 0) return { says: [found] };
    throw new ActionError(missed(error.advice));
  }
}
