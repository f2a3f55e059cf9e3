import { z } from 'zod';
import type { Screen } from '../../../core/screen.ts';
import { defineCall } from '../browser-driver.ts';
import { fault } from '../faults.ts';

export const hasNativeDialog = ({ front }: Screen): boolean =>
  front !== undefined && !/^(dialog|overlay)$/.test(front.kind);

export const answerDialog = defineCall({
  name: 'dialog',
  does: 'answer-dialog',
  effect: 'change',
  args: { accept: z.boolean(), text: z.string().optional() },
  offered: hasNativeDialog,
  run: (driver, { accept, text }) =>
    driver.inTab(async (tab) => {
      const { dialog } = tab;
      if (!dialog) throw fault('no-dialog');
      await tab.session.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? dialog.defaultPrompt });
      if (tab.dialog === dialog) tab.dialog = undefined;
      if (dialog.type === 'beforeunload' && accept && !tab.loading.isNavigating) tab.loading.expect(500);
      return { changed: true };
    }),
});
