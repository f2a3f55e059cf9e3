import { readFileSync } from 'node:fs';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../../core/errors.ts';
import { packagePath } from '../../../util/package-root.ts';
import type { Session } from '../cdp/connection.ts';
import type { Copied } from './databases.page.ts';
import type { Database } from './schema.ts';

const COPY_MS = 20_000;

/** In a world of its own, which shares the page's storage and none of its scripts. */
async function inPage(tab: Session, call: string, doing: string): Promise<string> {
  const failure = (reason: string) => new ErrandError('surface', `IndexedDB could not be ${doing}: ${reason}.`);
  async function evaluate() {
    const { frameTree } = await tab.send('Page.getFrameTree');
    const world = { frameId: frameTree.frame.id, worldName: 'errand-databases' };
    const { executionContextId: contextId } = await tab.send('Page.createIsolatedWorld', world);
    const expression = `${readFileSync(packagePath('dist', 'databases.page.js'), 'utf8')};errandDatabases.${call}`;
    return tab.send('Runtime.evaluate', { expression, contextId, awaitPromise: true });
  }
  const late = failure(`it took over ${COPY_MS / 1000} seconds`);
  const { result, exceptionDetails } = await pTimeout(evaluate(), { milliseconds: COPY_MS, message: late });
  if (exceptionDetails) throw failure(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
  return result.value;
}

/** Those of the origin that the tab shows. */
export const readDatabases = async (tab: Session): Promise<Copied> => JSON.parse(await inPage(tab, 'read()', 'read'));

export async function writeDatabases(tab: Session, databases: Database[]): Promise<void> {
  await inPage(tab, `write(JSON.parse(${JSON.stringify(JSON.stringify(databases))}))`, 'restored');
}
