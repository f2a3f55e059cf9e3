import { printSentence } from '../../core/print-screen.ts';
import { hasState, type Screen } from '../../core/screen.ts';
import { messageLines, refuses } from '../../extensions/common/page/wording.ts';
import { asksToSignIn } from './sign-in-page.ts';

const MAX_MESSAGE = 200;
const ERROR_IN_QUERY = /[?&](?:err|error|errors|failed)=(?!0|false|&|$)[^&]*|=(?:error|failed|failure|denied)(?=&|$)/i;

/** A sign on a page that a form was not taken. `text` is the field's name, or the words that say so. */
export interface Trouble {
  kind: 'sign-in' | 'invalid' | 'refusal';
  text: string;
}

/** What is known of the call between two screens. */
export interface Submission {
  /** Whether a request left. */
  hasSent: boolean;
  /** Whether it led to a kind of page not met before, all of whose text is new. */
  isElsewhere: boolean;
  /** The texts that were typed, which are not the site's words. */
  own: readonly string[];
  /** Notices that came and went during the call. */
  passed?: string[];
}

/** What says, on the screen that a send or a form's button has left, that it did not go through. */
export function troubleOn(
  after: Screen,
  before: Screen,
  { hasSent, isElsewhere, own, passed = [] }: Submission,
): Trouble | undefined {
  if (hasSent && asksToSignIn(after) && !asksToSignIn(before)) return { kind: 'sign-in', text: '' };
  const isReloaded = !after.nodes.some(({ id }) => id !== undefined && before.nodes.some((old) => old.id === id));
  // A form that has been sent and emptied may mark its required fields again.
  const field = after.nodes.find((node) => hasState(node, 'invalid') && (!hasSent || isReloaded || node.value));
  if (field && (hasSent || !isReloaded)) return { kind: 'invalid', text: field.name };
  const old = new Set(messageLines(before).map(printSentence));
  const lines = messageLines(after).filter(
    (line) => !isElsewhere || line.some(({ role, partOf }) => role === 'heading' || partOf === 'notice'),
  );
  const alert = after.front?.kind === 'alert' ? [after.front.text] : [];
  const refusal = [...alert, ...passed, ...lines.map(printSentence)].find(
    (text) =>
      text.length <= MAX_MESSAGE &&
      !old.has(text) &&
      refuses(own.reduce((rest, one) => rest.replaceAll(one, ''), text)),
  );
  const [query] = (after.location !== before.location && ERROR_IN_QUERY.exec(after.location)) || [];
  const text = hasSent ? (refusal ?? query) : undefined;
  return text ? { kind: 'refusal', text } : undefined;
}
