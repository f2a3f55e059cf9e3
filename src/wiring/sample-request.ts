import { stepRequest } from '../agent/step-request.ts';
import type { Settings } from '../config/settings.ts';
import type { Message } from '../core/message.ts';
import { knownActions } from './known-actions.ts';

/** A first step's request with a placeholder for the task and an empty screen: the part that every step pays for. */
export async function sampleRequest(settings: Settings): Promise<Message> {
  const off = [...settings.without, ...(settings.takeover ? [] : ['ask_user'])];
  const actions = (await knownActions(settings.surface.split(','))).filter(({ name }) => !off.includes(name));
  return stepRequest({
    task: '…',
    surface: settings.surface,
    options: settings,
    actions,
    rules: undefined,
    history: { views: [], summary: '', folded: 0, steering: [] },
    screen: { kind: 'Page', title: '', location: 'about:blank', nodes: [] },
    now: new Date(),
    stepsLeft: settings.maxSteps,
    earlier: [],
    briefing: [],
    context: [],
    recall: [],
    cards: [],
    readout: [],
    cut: [],
  });
}
