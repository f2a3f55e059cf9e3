import { z } from 'zod';
import { type Action, defineAction } from '../../core/action.ts';
import type { Screen } from '../../core/screen.ts';
import { controlActions } from './actions/control-actions.ts';
import { pageActions } from './actions/page-actions.ts';
import { readingActions } from './actions/reading-actions.ts';
import { fault } from './faults.ts';
import { perform } from './perform.ts';
import type { Workspace } from './workspace.ts';

/** The calls that do not need the page, and so work while a dialog has stopped it. */
const TAB_CALLS = /^(tabs|switch_tab|close_tab)$/;

const hasNativeDialog = ({ front }: Screen): boolean => front !== undefined && !/^(dialog|overlay)$/.test(front.kind);

function dialogAction(workspace: () => Workspace): Action {
  return defineAction({
    name: 'dialog',
    does: 'answer-dialog',
    args: z.object({ accept: z.boolean(), text: z.string().optional() }),
    effect: 'change',
    offered: hasNativeDialog,
    run: ({ accept, text }, { signal }) =>
      perform(workspace(), signal, async (tab) => {
        const { dialog } = tab;
        if (!dialog) throw fault('no-dialog');
        await tab.session.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? dialog.defaultPrompt });
        if (tab.dialog === dialog) tab.dialog = undefined;
        if (dialog.type === 'beforeunload' && accept && !tab.loading.isNavigating) tab.loading.expect(500);
        return { changed: true };
      }),
  });
}

/** `workspace` is not called until an action is offered or run, so the actions can be listed with no browser. */
export function browserActions(workspace: () => Workspace): Action[] {
  const others = [...controlActions(workspace), ...readingActions(workspace), ...pageActions(workspace)];
  const behindDialog = (action: Action): Action => ({
    ...action,
    offered: (screen) => !hasNativeDialog(screen) && (action.offered?.(screen) ?? true),
    async run(args, context) {
      if (workspace().tabs.current?.dialog && !TAB_CALLS.test(action.name)) throw fault('dialog-open');
      return action.run(args, context);
    },
  });
  return [...others.map(behindDialog), dialogAction(workspace)];
}
