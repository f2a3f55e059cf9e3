import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorText } from '../../core/errors.ts';
import { writeAtomically } from '../../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';
import type { ExtensionDefinition } from '../extension-host.ts';

const VERSION = 1;

const pathIn = (folder: string): string => join(folder, 'state.json');

export function readKeptState(folder: string): unknown {
  const [kept] = readJsonLines<{ version: number; state: unknown }>(pathIn(folder));
  refuseNewerFormat(pathIn(folder), kept?.version, VERSION);
  return kept?.state;
}

/** Keeps cookies and storage beside the journal after every call, as a killed process gets no last word. */
export const keptState: ExtensionDefinition = {
  create({ settings, surface, reporter, run }) {
    if (!run || !settings.keepCookies || !surface.saveState) return undefined;
    const textOf = (state: unknown) => JSON.stringify({ version: VERSION, state });
    let written = run.past.length > 0 ? '' : textOf(undefined);
    let saving: Promise<void> | undefined;
    let isDone = false;

    async function saveNow(): Promise<void> {
      // A browser that is gone has nothing newer to give.
      const text = await surface.saveState?.().then(textOf, () => written);
      if (!run || !text || text === written || isDone) return;
      writeAtomically(pathIn(run.folder), run.context().operator.scrub(text), 0o600);
      written = text;
    }

    /** It goes on while the model thinks, and only a call that may send something waits for it. */
    function save(): void {
      saving = (saving ?? Promise.resolve()).then(saveNow).catch((error) => reporter.notice(errorText(error)));
    }

    return {
      observed: () => void (saving ?? save()),
      called: ({ bound, ending }) => void (bound && !ending && save()),
      committing: () => saving,
      async finish({ status }) {
        isDone = status === 'done';
        if (isDone) return rmSync(pathIn(run.folder), { force: true });
        if (saving) save();
        await saving;
      },
    };
  },
};
