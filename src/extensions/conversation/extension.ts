import { storeName } from '../../config/store-name.ts';
import { message } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { addTurn, readConversation } from './turns.ts';

const TURNS_SHOWN = 10;
const STEPS_SHOWN = 30;

const ownSettings = {
  session: setting(storeName.optional(), {
    help: 'continue the conversation of this name',
    can: 'use stores',
    value: 'NAME',
  }),
};

/** Continues a named conversation: the task before keeps its thoughts, older ones only calls and outcomes. */
export const conversation: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  create({ settings: { session }, places, prompts, run }) {
    if (!run || !session) return undefined;
    const turns = readConversation(places.home, session)
      .filter((turn) => turn.run !== run.id)
      .slice(-TURNS_SHOWN);
    const earlier = turns.map(({ task, status, answer, steps }, index) => {
      const isLatest = index === turns.length - 1;
      const shown = steps.slice(-STEPS_SHOWN).map((step) => ({ ...step, thought: isLatest ? step.thought : '' }));
      return message('earlier-task', { task, status, answer, steps: shown, left_out: steps.length - shown.length });
    });
    let location = '';
    return {
      prompt: () => ({ earlier }),
      observed(screen) {
        location = screen.location;
      },
      finish({ run: id, status, answer }, steps) {
        const told = steps.map(({ thought, results }) => ({
          thought: shorten(thought, 400),
          results: results
            .filter((result) => !result.ending)
            .map(({ call, says }) => ({
              call: shorten(call, 300),
              text: shorten(says.map((said) => prompts.render(said)).join(' '), 200),
            })),
        }));
        const { task, operator } = run;
        addTurn(places.home, session, { run: id, task, status, answer, location, steps: operator.redact(told) });
      },
    };
  },
};
