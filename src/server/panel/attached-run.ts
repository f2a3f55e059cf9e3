import { message } from '../../core/message.ts';
import type { ExtensionDefinition } from '../../extensions/common/extension-host.ts';
import type { Connection } from '../../surfaces/browser/cdp/connection.ts';
import { openRelayedSurface } from '../../surfaces/browser/cdp/relay.ts';
import type { LiveRun } from '../live-run.ts';
import { optionsFor, type Services } from '../services.ts';
import { entryWriter } from './entries.ts';
import type { Outcome, Start, ToPanel } from './protocol.ts';

/** Tells the agent where it is. The selection stays out of the task, which would give it the user's authority. */
const briefing = ({ selection }: Start): ExtensionDefinition => ({
  create: ({ settings, run }) =>
    run && {
      prompt: () => ({
        briefing: [
          message('side-panel', {
            lists_tabs: !settings.without.includes('tabs'),
            selection: run.operator.admit(selection?.text ?? ''),
            cut: selection?.cut ?? false,
          }),
        ],
      }),
    },
});

/** Starts a task in the browser at the other end of `connection`, and keeps its panel told. */
export function startAttachedRun(
  services: Services,
  start: Start,
  connection: Connection,
  send: (message: ToPanel) => void,
): LiveRun {
  const writeEntry = entryWriter(send);
  let outcome: Outcome | undefined;
  const options = optionsFor(services, {
    surface: 'browser',
    // It is not loaded again. It tells which kept scripts are of this site.
    url: /^https?:/.test(start.address ?? '') ? start.address : undefined,
    session: start.conversation,
    profile: start.profile,
    hooks: {
      extensions: [briefing(start)],
      openSurface: (settings) => openRelayedSurface(connection, start.front, settings, services.home),
    },
    onEvent(event) {
      writeEntry(event);
      if (event.type !== 'ended') return;
      const { status, answer, steps, usage } = event.result;
      outcome = { status, answer, steps, usage };
    },
  });
  const run = services.runs.start(start.task, options);
  let told = '';
  run.news.on('news', () => {
    const { phase, question, notice } = run.state;
    const state = { phase, question, notice };
    if (phase === 'ended' || JSON.stringify(state) === told) return;
    told = JSON.stringify(state);
    send({ type: 'state', state });
  });
  void run.over.then(() =>
    send({ type: 'ended', outcome: outcome ?? { status: 'failed', answer: run.state.error ?? '' } }),
  );
  return run;
}
