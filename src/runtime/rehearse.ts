import { MalformedRoleReply } from '../agent/bind-role.ts';
import { Meter } from '../agent/meter.ts';
import { RunOver } from '../agent/run-over.ts';
import { ErrandError } from '../core/errors.ts';
import type { Message } from '../core/message.ts';
import { type Model, NO_USAGE } from '../core/model.ts';
import type { Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { usualWindow } from './prompt-faults.ts';
import type { Resources, Setup } from './resources.ts';
import { runAgent } from './run-task.ts';
import { openSurfaces } from './several-surfaces.ts';
import { SURFACES, surfaceNames } from './surfaces.ts';
import { Workspace } from './workspace.ts';

const MAX_REQUESTS = 20;
const KINDS: Record<string, Screen['kind']> = { android: 'App', desktop: 'Window' };

/** Nothing is kept, counted or learnt. The explorer is left out, as it needs a site. */
const HARMLESS = {
  experiment: undefined,
  record: false,
  learn: false,
  explore: false,
  requireEvidence: false,
  vision: 'off',
  modelFor: {},
} as const;

export interface Rehearsal {
  task: string;
  /** Ends the rehearsal at the first request that this is true of. */
  until(request: Message): boolean;
  /** Whether a plan has a subgoal for the scripter. */
  scripted?: boolean;
}

/** It declares the real surface's calls, and shows an empty screen. */
async function emptySurface(name: string, location: string): Promise<Surface> {
  const kind = KINDS[name] ?? 'Page';
  const actions = (await SURFACES[name]?.actions()) ?? [];
  return {
    name,
    kind,
    actions: actions.map(({ offered: _offered, ...action }) => action),
    observe: async () => ({ kind, title: '', location, nodes: [] }),
    screenshot: () => Promise.reject(new ErrandError('surface', 'A rehearsal has no pictures.')),
    close: async () => {},
    ...(name === 'browser' && { table: async () => undefined, visit: async () => {}, seesRequests: true }),
  };
}

/** The shortest way through a run: one plan, and then `done`. Any other role gets an answer that it cannot use. */
function replyOf(role: string, plans: number, scripted: boolean): string {
  if (role === 'agent') return '<action>done("‹answer›")</action>';
  if (role !== 'planner') return '';
  const subgoals = [{ goal: '‹goal›', off_screen: scripted }, { goal: '‹next›' }];
  return JSON.stringify(plans === 1 ? { next: 'plan', subgoals } : { next: 'finish' });
}

/**
 * Goes through a run's own assembly and strategy with no model and an empty screen, to learn what it would send.
 * Resolves to the requests, in order.
 */
export async function rehearse(resources: Resources, given: Setup, prompts: Prompts, rehearsal: Rehearsal) {
  const requests: Message[] = [];
  const roles: string[] = [];
  const over = new AbortController();
  const model: Model = {
    name: 'rehearsal',
    contextWindow: usualWindow(given),
    async generate() {
      const plans = roles.filter((role) => role === 'planner').length;
      return { text: replyOf(roles.at(-1) ?? '', plans, rehearsal.scripted ?? false), finish: 'stop', usage: NO_USAGE };
    },
  };
  const settings = { ...given.settings, ...HARMLESS };
  const setup: Setup = { ...given, settings, options: { ...given.options, model, modelFor: {}, user: {} } };
  const surface = await openSurfaces(surfaceNames(settings), (name) =>
    emptySurface(name, settings.url ?? 'about:blank'),
  );
  const parts = await new Workspace(resources, setup, surface).assemble({
    id: 'rehearsal',
    request: { task: rehearsal.task, options: setup.options },
    setup,
    prompts,
    past: [],
    inbox: [],
    journal: { add() {}, rewrite() {} },
    meter: new Meter(settings),
    signal: AbortSignal.any([over.signal, given.options.signal ?? resources.closed]),
    keepRequest(role, _, { request }) {
      if (over.signal.aborted) return;
      roles.push(role);
      requests.push(request);
      if (rehearsal.until(request) || requests.length === MAX_REQUESTS) over.abort();
    },
  });
  await runAgent(parts).catch((error) => {
    if (!(over.signal.aborted || error instanceof RunOver || error instanceof MalformedRoleReply)) throw error;
  });
  return requests;
}
