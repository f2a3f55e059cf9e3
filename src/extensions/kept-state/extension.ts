import { rmSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { errorText } from '../../core/errors.ts';
import { setting } from '../../core/setting.ts';
import { offIsTighter } from '../../core/tighter.ts';
import { writeAtomically } from '../../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const VERSION = 1;

const pathIn = (folder: string): string => join(folder, 'state.json');

export function readKeptState(folder: string): unknown {
  const [kept] = readJsonLines<{ version: number; state: unknown }>(pathIn(folder));
  refuseNewerFormat(pathIn(folder), kept?.version, VERSION);
  return kept?.state;
}

const ownSettings = {
  keepCookies: setting(z.boolean().default(true), {
    help: "keep a run's cookies and storage on disk until it is done, for resume",
    can: offIsTighter,
  }),
};

/** Keeps cookies and storage beside the journal after every call, as a killed process gets no last word. */
export const keptState: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  create({ settings, operator, reporter, run }) {
    if (!run || !settings.keepCookies || !operator.traits.has('saveState')) return undefined;
    const path = pathIn(run.folder);
    const textOf = (state: unknown) => JSON.stringify({ version: VERSION, state });
    const inTurn = pLimit(1);
    let written = run.past.length > 0 ? '' : textOf(undefined);
    let saving: Promise<void> | undefined;
    let isDone = false;

    const saveNow = async (): Promise<void> => {
      // A browser that is gone has nothing newer to give.
      const text = await operator.saveState().then(textOf, () => written);
      if (text === written || isDone) return;
      writeAtomically(path, run.redaction.scrub(text), 0o600);
      written = text;
    };

    /** It goes on while the model thinks, and only a call that may send something waits for it. */
    function save(): void {
      saving = inTurn(saveNow).catch((error) => reporter.notice(errorText(error)));
    }

    return {
      observed: () => void (saving ?? save()),
      called: ({ bound, ending }) => void (bound && !ending && save()),
      committing: () => saving,
      async finish({ status }) {
        isDone = status === 'done';
        if (isDone) return rmSync(path, { force: true });
        if (saving) save();
        await saving;
      },
    };
  },
};
