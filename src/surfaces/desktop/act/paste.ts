import pTimeout from 'p-timeout';
import { fault } from '../faults.ts';

const CLIPBOARD_MS = 5000;

const clipboard = async () => (await import('clipboardy')).default;

const readClipboard = async (): Promise<string> =>
  pTimeout((await clipboard()).read(), { milliseconds: CLIPBOARD_MS }).catch(() => '');

/** Text that was copied on another surface. It reaches the user's clipboard only when a call is about to paste. */
export class CarriedText {
  private waiting: { text: string; clipboard: string } | undefined;

  async take(text: string): Promise<void> {
    this.waiting = { text, clipboard: await readClipboard() };
  }

  async beforePaste(): Promise<void> {
    const { waiting } = this;
    // What has been copied on the desktop since is newer.
    if (waiting && waiting.clipboard === (await readClipboard())) {
      await pTimeout((await clipboard()).write(waiting.text), { milliseconds: CLIPBOARD_MS }).catch(() => {
        throw fault('no-clipboard');
      });
    }
    this.waiting = undefined;
  }
}
