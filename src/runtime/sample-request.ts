import { stepRequest } from '../agent/step-request.ts';
import type { Message } from '../core/message.ts';
import { NO_SCREEN } from '../core/screen.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { offeredActions } from './known-actions.ts';
import type { Setup } from './resources.ts';

/** A first step's request with a placeholder for the task and an empty screen: the part that every step pays for. */
export async function sampleRequest(setup: Setup, prompts: Prompts): Promise<Message> {
  const { settings } = setup;
  const { actions, briefing } = await offeredActions(setup, 'run');
  const occasion = { task: '…', surface: settings.surface, calls: actions.map(({ name }) => name) };
  return stepRequest({
    task: occasion.task,
    surface: occasion.surface,
    settings,
    actions,
    rules: rulesInForce({ places: setup.environment.places, settings, prompts }, occasion),
    history: { views: [], summary: '', folded: 0, steering: [] },
    screen: { ...NO_SCREEN, location: 'about:blank' },
    now: new Date(),
    stepsLeft: settings.maxSteps,
    earlier: [],
    briefing,
    context: [],
    recall: [],
    cards: [],
    readout: [],
    cut: [],
  });
}
