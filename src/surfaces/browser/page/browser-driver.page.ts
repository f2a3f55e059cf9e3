import { driver } from './driver.ts';
import { reportForms } from './forms.ts';
import { shared } from './shared.ts';

// This world outlives a session in the user's own browser, so the script may run twice.
if (!Object.hasOwn(globalThis, 'errand')) {
  Object.assign(globalThis, { errand: driver, errandShared: shared });
  reportForms();
}
