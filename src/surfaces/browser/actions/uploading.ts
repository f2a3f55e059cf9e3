import { basename } from 'node:path';
import type { Effect } from '../../../core/action.ts';
import { allowedPath } from '../../common/allowed-path.ts';
import type { PageControl } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { about, aimAt, click } from '../pointer.ts';
import { until } from '../until.ts';

const CHOOSER_MS = 2000;

/** The file that `path` names, which must lie under an allowed path even once links are followed. */
export function allowedFile(path: string, allowed: readonly string[]): string {
  if (!allowed.length) throw fault('upload-off');
  const file = allowedPath(path, allowed);
  // The same answer whether or not the file exists, so that nothing outside can be probed for.
  if (!file) throw fault('upload-refused', { path, allowed });
  return file;
}

/** Gives files to a file input, or to the chooser that a click on the control opens. */
export async function upload(target: PageControl, files: string[]): Promise<Effect> {
  const { tab, document, key, id } = target;
  const objectId = await document.handle('fileInput', key);
  if (objectId) {
    if (files.length > 1 && !(await about(target, document.call('takesSeveralFiles', key))))
      throw fault('one-file', { id });
    await aimAt(target);
    await tab.answer(document.session.send('DOM.setFileInputFiles', { files, objectId }));
  } else {
    await click(target);
    await until(() => tab.fileChooser, CHOOSER_MS);
    const { session, backendNodeId, takesSeveral } = tab.fileChooser ?? {};
    if (!session || !backendNodeId) throw fault('no-chooser', { id });
    tab.fileChooser = undefined;
    if (files.length > 1 && !takesSeveral) throw fault('one-file', { id });
    await tab.answer(session.send('DOM.setFileInputFiles', { files, backendNodeId }));
  }
  return { says: files.map((file) => effect('uploaded', { name: basename(file) })), changed: true };
}
