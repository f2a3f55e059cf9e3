import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { mentions, readOnlyRefusal } from '../common/send-rules.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import type { ToolSettings } from './settings.ts';
import type { ToolHost } from './tool-host.ts';

export function runToolHost(host: RunExtensionHost<ToolSettings>): ToolHost {
  const { run, user, settings } = host;
  const { signal, shared, openSpareBrowser } = run;
  const { redact } = host.operator;
  async function mayChange(name: string, call: string, signal: AbortSignal): Promise<void> {
    if (settings.readOnly) throw readOnlyRefusal(name);
    const words = name.replace(/([a-z])([A-Z])/g, '$1 $2');
    if (!settings.confirmSubmit && !settings.confirmWords.some((word) => mentions(words, word))) return;
    if (!(await waitForUser(user.confirm, `May the agent call ${shorten(redact(call), 1000)}?`, signal))) {
      throw new ActionError(message('errors/user-declined'));
    }
  }
  return { ...host, signal, shared, openSpareBrowser, redact, mayChange };
}
