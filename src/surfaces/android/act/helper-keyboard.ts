import { escapeArg } from '@yume-chan/adb';
import type { Output } from '../adb/device.ts';
import { fault } from '../faults.ts';
import type { Phone } from '../phone.ts';

const PACKAGE = 'com.android.adbkeyboard';
const HELPER = `${PACKAGE}/.AdbIME`;
/** The field takes a moment to bind to another keyboard, and nothing says when it has. */
const BIND_MS = 600;

export async function hasHelperKeyboard(shell: { query(command: string): Promise<Output> }): Promise<boolean> {
  return (await shell.query('ime list -a -s; ime list -s')).stdout.includes(HELPER);
}

/** Makes ADBKeyBoard the keyboard while `work` runs, then puts back the user's own. */
export async function withHelperKeyboard(
  phone: Phone,
  work: (commit: (text: string) => Promise<void>) => Promise<void>,
): Promise<void> {
  const own = (await phone.query('settings get secure default_input_method')).stdout.trim();
  const enabled = (await phone.query('ime list -s')).stdout.includes(HELPER);
  const putBack = [
    own !== HELPER && own.includes('/') && `ime set ${escapeArg(own)}`,
    !enabled && `ime disable ${HELPER}`,
  ];
  try {
    if (own !== HELPER) {
      const { code, stdout } = await phone.send(`${enabled ? '' : `ime enable ${HELPER}; `}ime set ${HELPER}`);
      if (code !== 0 || /cannot be|Unknown/i.test(stdout)) throw fault('helper-refused');
      await phone.pause(BIND_MS);
    }
    await work(async (text) => {
      // Naming the package keeps other apps from listening in.
      await phone.send(`am broadcast -a ADB_INPUT_B64 --es msg ${Buffer.from(text).toString('base64')} -p ${PACKAGE}`);
    });
  } finally {
    for (const command of putBack) if (command) await phone.send(command, { cleanUp: true });
  }
}
