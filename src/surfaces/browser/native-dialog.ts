import type { Protocol } from 'devtools-protocol';
import type { ActionError } from '../../core/errors.ts';
import type { Screen } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { fault } from './faults.ts';

type Dialog = Protocol.Page.JavascriptDialogOpeningEvent;

const MAX_TEXT = 4000;
/** The browser shows these words in that dialog, but does not report them. */
const BEFORE_UNLOAD = 'Leave site? Changes you made may not be saved.';

export const frontOf = ({ type, message }: Dialog): NonNullable<Screen['front']> => ({
  kind: type,
  text: shorten(message, MAX_TEXT) || (type === 'beforeunload' ? BEFORE_UNLOAD : ''),
});

export const stoppedBy = (dialog: Dialog | undefined): ActionError => fault('dialog-open', dialog && frontOf(dialog));
