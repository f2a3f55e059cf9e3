import { roleBinder } from '../agent/bind-role.ts';
import { Meter } from '../agent/meter.ts';
import type { RoleBinder } from '../core/role.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Resources, Setup } from './resources.ts';

/** For a command that asks a model something without starting a run. Nothing is journalled. */
export const rolesOutsideRuns = (resources: Resources, setup: Setup, prompts: Prompts): RoleBinder =>
  roleBinder({
    prompts,
    modelFor: (role) => resources.modelFor(setup, role),
    meter: new Meter(setup.settings),
    emit() {},
    signal: setup.options.signal ?? resources.closed,
  });
