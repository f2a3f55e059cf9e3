import { join } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import type { Reply } from '../../runtime/client.ts';
import type { Settings } from '../../runtime/settings.ts';
import type { Workspace } from '../../runtime/workspace.ts';
import { digest } from '../../util/digest.ts';
import { writeAtomically } from '../../util/files.ts';
import type { Answer, Request } from './protocol.ts';

export const digestOfSettings = (settings: Settings): string => digest(JSON.stringify({ ...settings, url: undefined }));

export interface Held {
  workspace: Workspace;
  settings: Settings;
  /** The host's own folder, which goes when it does. */
  folder: string;
}

let pictures = 0;

/** A shell cannot be handed a picture, so it gets the path of one. */
function asAnswer({ text, ok, needsUser, picture }: Reply, folder: string): Answer {
  const outcome = needsUser ? 'needsUser' : ok ? 'done' : 'failed';
  if (!picture) return { text, outcome };
  // Only the latest few are kept, since `--vision on` makes one at every call.
  const path = join(folder, `screen-${pictures++ % 20}.png`);
  writeAtomically(path, picture, 0o600);
  return { text: `${text}\n${path}`, outcome };
}

export async function answerRequest(
  request: Exclude<Request, { command: 'close' }>,
  { workspace, settings, folder }: Held,
  signal: AbortSignal,
): Promise<Answer> {
  switch (request.command) {
    case 'open':
      // A guard such as --read-only must never seem to hold where it does not.
      if (request.settings && request.settings !== digestOfSettings(settings)) {
        const advice = 'Close it first with "errand close", or give another --name.';
        throw new ErrandError('input', `This workspace is already open, with other settings. ${advice}`);
      }
      if (request.url) await workspace.visit(request.url, signal);
      return asAnswer(await workspace.withClient((client) => client.show(undefined, signal)), folder);
    case 'act':
      return asAnswer(
        await workspace.withClient((client) => client.reply(request.calls, request.whole, signal)),
        folder,
      );
    case 'observe':
      if (request.json) return { text: JSON.stringify((await workspace.observe(signal)).screen), outcome: 'done' };
      return asAnswer(await workspace.withClient((client) => client.show(request.id, signal)), folder);
    case 'screenshot':
      return { text: '', outcome: 'done', picture: Buffer.from(await workspace.screenshot()).toString('base64') };
  }
}
