import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { shorten } from '../../core/text.ts';
import type { RunFeatureHost } from '../feature-host.ts';
import { readOnlyRefusal } from '../read-only.ts';
import { mentions } from '../sending/risk-of.ts';
import { waitForUser } from '../wait-for-user.ts';
import type { ToolHost } from './tool-host.ts';

export function runToolHost({ run, user, settings, places, env, reporter }: RunFeatureHost): ToolHost {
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
