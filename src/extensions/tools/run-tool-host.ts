import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import { readOnlyRefusal } from '../confirm/read-only.ts';
import { mentions } from '../confirm/risk-of.ts';
import type { RunExtensionHost } from '../extension-host.ts';
import { waitForUser } from '../wait-for-user.ts';
import type { ToolHost } from './tool-host.ts';

export function runToolHost({ run, user, settings, places, env, reporter }: RunExtensionHost): ToolHost {
  const { signal, shared, openSpareBrowser } = run;
  const redact = (text: string) => run.context().operator.redact(text);
  async function mayChange(name: string, call: string, signal: AbortSignal): Promise<void> {
    if (settings.readOnly) throw readOnlyRefusal(name);
    const words = name.replace(/([a-z])([A-Z])/g, '$1 $2');
    if (!settings.confirmSubmit && !settings.confirmWords.some((word) => mentions(words, word))) return;
    if (!(await waitForUser(user.confirm, `May the agent call ${shorten(redact(call), 1000)}?`, signal))) {
      throw new ActionError(message('errors/user-declined'));
    }
  }
  return { settings, places, env, reporter, signal, shared, openSpareBrowser, redact, mayChange };
}
