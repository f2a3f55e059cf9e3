import { z } from 'zod';
import type { Recording } from '../../scripts/record/recording.ts';
import { recordedEntry } from '../panel/entries.ts';
import { Refusal, refusalOf } from '../refusal.ts';
import { type Asked, optionsOf } from '../run-settings.ts';
import type { Services } from '../services.ts';
import { hasScript, writeStored } from './script-store.ts';

export const recordingView = z.object({
  name: z.string().describe("the script's"),
  phase: z.enum(['starting', 'recording', 'ended']),
  steps: z.array(z.string()),
  saved: z.boolean(),
  missed: z.array(z.string()).describe('what the person did that the script does not'),
  error: z.string().optional(),
});

type View = z.output<typeof recordingView>;

/** The one recording that a server makes at a time, in a window of its own. It is saved as a script however it ends. */
export class Recorder {
  private latest: { view: View; recording: Recording; over: Promise<void> } | undefined;

  get view(): View | undefined {
    return this.latest?.view;
  }

  start(services: Services, name: string, task: string | undefined, { url, as }: Pick<Asked, 'url' | 'as'>): View {
    if (this.view && this.view.phase !== 'ended') throw new Refusal(409, 'A recording is under way. Finish it first.');
    const view: View = { name, phase: 'starting', steps: [], saved: false, missed: [] };
    const recording = services.errand.record({
      ...optionsOf(services, { url, as, surface: 'browser' }),
      // The server's own `out` is for collected rows.
      out: undefined,
      task,
      onSteps(lines) {
        view.steps = lines.map((line) => recordedEntry(line).text);
      },
    });
    const finish = async () => {
      await recording.ready;
      view.phase = 'recording';
      const { script: source, missed } = await recording.result;
      view.missed = missed;
      if (source === undefined) return;
      // The name may have been taken meanwhile, which must cost neither script.
      for (let copy = 2; hasScript(services, view.name); copy++) view.name = `${name.slice(0, 60)}-${copy}`;
      writeStored(services, { name: view.name, source, settings: { as, record: true }, kept: false });
      view.saved = true;
    };
    const over = finish()
      .catch((error) => void Object.assign(view, { error: refusalOf(error).message }))
      .then(() => void Object.assign(view, { phase: 'ended' }));
    this.latest = { view, recording, over };
    return view;
  }

  async stop(): Promise<void> {
    this.latest?.recording.stop();
    await this.latest?.over;
  }
}
