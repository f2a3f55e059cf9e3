import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { message } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { CALLS } from './calls.ts';
import { logCalls, newErrorNotes } from './log-calls.ts';
import { evaluateCall, pageCalls } from './page-calls.ts';

const ownSettings = {
  allowEvaluate: setting(z.boolean().default(false), {
    help: 'let an MCP client or "errand act" run JavaScript in the page, which passes by the guards',
    can: 'run programs',
  }),
};

/** What a developer needs to see why a page is broken. Only a client gets these calls. */
export const debugging: ExtensionDefinition<typeof ownSettings, { surface: string }> = {
  group: 'Browser',
  settings: ownSettings,
  offer({ surface, allowEvaluate }) {
    const { screenshot, evaluate, ...others } = CALLS;
    const inBrowser = surface.includes('browser')
      ? [...Object.values(others), ...(allowEvaluate ? [evaluate] : [])]
      : [];
    return { actions: [screenshot, ...inBrowser], forClients: 'only' };
  },
  create({ run, operator, settings }) {
    if (run) return undefined;
    const screenshot = defineAction({
      ...CALLS.screenshot,
      effect: 'read',
      does: 'report',
      run: async () => ({ says: [message('effects/debugging/screenshot')], value: await operator.screenshot() }),
    });
    const page = operator.debugger;
    if (!page) return { actions: [screenshot] };
    page.start();
    const evaluate = settings.allowEvaluate ? [evaluateCall(operator)] : [];
    return {
      actions: [screenshot, ...logCalls(page, operator.redact), ...pageCalls(page, operator), ...evaluate],
      called: newErrorNotes(page, operator),
    };
  },
};
