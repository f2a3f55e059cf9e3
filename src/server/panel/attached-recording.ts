import { errorText } from '../../core/errors.ts';
import { type Recording, startRecording } from '../../scripts/record/recording.ts';
import type { Connection } from '../../surfaces/browser/cdp/connection.ts';
import { openRelayedSurface } from '../../surfaces/browser/cdp/relay.ts';
import { plural } from '../../util/text.ts';
import { optionsFor, type Services } from '../services.ts';
import { recordedEntry } from './entries.ts';
import type { Outcome, RecordRequest, ToPanel } from './protocol.ts';

/** Records what the person does in the browser at the other end of `connection`, and keeps their panel told. */
export function startAttachedRecording(
  services: Services,
  { task, front }: RecordRequest,
  connection: Connection,
  send: (message: ToPanel) => void,
): Recording {
  let told = '';
  const recording = startRecording(services.resources, {
    ...optionsFor(services, { surface: 'browser' }),
    // The server's own `--out` is for collected rows.
    out: undefined,
    task,
    hooks: { openSurface: (settings) => openRelayedSurface(connection, front, settings, services.home) },
    onSteps(lines) {
      if (lines.join('\n') !== told) send({ type: 'steps', entries: lines.map(recordedEntry) });
      told = lines.join('\n');
    },
  });
  const finish = async (): Promise<Outcome> => {
    await recording.ready;
    send({ type: 'state', state: { phase: 'running' } });
    const { script, run, steps, missed } = await recording.result;
    if (script === undefined) return { status: 'stopped', answer: 'Nothing was recorded.' };
    const lack = missed.length > 0 ? ` It lacks ${plural(missed.length, 'step')}, and says where.` : '';
    return { status: 'done', answer: `Here is the script.${lack}`, steps, script, run };
  };
  void finish()
    .catch((error): Outcome => ({ status: 'failed', answer: errorText(error) }))
    .then((outcome) => send({ type: 'ended', outcome }));
  return recording;
}
