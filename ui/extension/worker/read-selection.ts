import pTimeout from 'p-timeout';
import type { Selection } from '../../../src/server/panel/protocol.ts';
import type { AttachedTab } from './attached-tab.ts';

const MAX_CHARACTERS = 4000;
/** A page that a dialog has stopped does not answer. */
const ANSWER_MS = 1500;

/** Runs in the page, so it can use nothing from around it. */
function selectedText(limit: number): string {
  let inner = document;
  for (let frame = inner.activeElement as HTMLIFrameElement | null; frame?.contentDocument; ) {
    inner = frame.contentDocument;
    frame = inner.activeElement as HTMLIFrameElement | null;
  }
  if (inner.activeElement?.matches('input[type=password]')) return '';
  return String(inner.getSelection()).trim().slice(0, limit);
}

export async function readSelection(tab: AttachedTab): Promise<Selection | undefined> {
  const expression = `(${selectedText})(${MAX_CHARACTERS + 1})`;
  const reply = await pTimeout(tab.send('Runtime.evaluate', { expression }), { milliseconds: ANSWER_MS }).catch(
    () => {},
  );
  const text = (reply as { result?: { value?: unknown } } | undefined)?.result?.value;
  if (typeof text !== 'string' || text === '') return undefined;
  return { text: text.slice(0, MAX_CHARACTERS), cut: text.length > MAX_CHARACTERS };
}
