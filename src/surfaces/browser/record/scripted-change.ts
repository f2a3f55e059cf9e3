import type { Protocol } from 'devtools-protocol';
import { ignore, type Session } from '../cdp/connection.ts';

/**
 * Whether the code that changed a field all lies outside the page, in an extension or a tool that drives the browser.
 * A page can give its scripts any address, but cannot put them in another world.
 */
export async function isFromOutside(
  session: Session,
  stack: Protocol.Runtime.StackTrace | undefined,
): Promise<boolean> {
  const [own, ...frames] = stack?.callFrames ?? [];
  const callers = frames.filter(({ scriptId }) => scriptId !== own?.scriptId);
  if (callers.length === 0 || callers.some(({ url }) => /^(https?|file|blob|data):/.test(url))) return false;
  const isolated = new Set<string>();
  const stop = session.on('Debugger.scriptParsed', ({ scriptId, executionContextAuxData: context }) => {
    if (context?.isDefault === false) isolated.add(scriptId);
  });
  // The debugger lists every script as it starts.
  await Promise.all([session.send('Debugger.enable', {}), session.send('Debugger.disable')]).catch(ignore);
  stop();
  return callers.every(({ scriptId }) => isolated.has(scriptId));
}
