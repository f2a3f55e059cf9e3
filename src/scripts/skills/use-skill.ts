import { Meter } from '../../agent/meter.ts';
import { RunOver } from '../../agent/run-over.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventBody } from '../../core/events.ts';
import { rulesInForce } from '../../extensions/behaviour/rules-in-force.ts';
import type { ExtensionDefinition } from '../../extensions/common/extension-host.ts';
import type { Resources } from '../../runtime/resources.ts';
import type { Outset, Perform, RunRequest } from '../../runtime/run-request.ts';
import { startsWhereLeft } from '../../runtime/start-address.ts';
import { scriptRequest } from '../script-run.ts';
import { type Match, matchSkill } from './match-skill.ts';
import type { KeptScript } from './skill.ts';
import { isOnSite } from './skill-site.ts';
import { readSkills } from './skill-store.ts';

/** The skills that could do what is asked. A script heeds no note, and gives no answer of another shape. */
async function candidates({ setup, location }: Outset): Promise<KeptScript[]> {
  const { settings, customParts, environment } = setup;
  const { note, schema, rowSchema, experiment, surface, allowHost, session } = settings;
  if (note || experiment || schema || rowSchema || customParts.schema || customParts.rowSchema) return [];
  const skills = readSkills(environment).filter(({ script }) => (script.surface ?? 'browser') === surface);
  if (skills.length === 0 || surface !== 'browser') return skills;
  const address = settings.url ?? (await location?.());
  // The task is about a page that is not known yet.
  if (address === undefined && (startsWhereLeft(setup) || session)) return [];
  return skills.filter((skill) => isOnSite(skill, address === 'about:blank' ? undefined : address, allowHost));
}

/** The run begins only after the choice, so that is when the choice is journalled and paid for. */
function after(events: EventBody[], perform: Perform = (_parts, agent) => agent()): Perform {
  return (parts, agent) => {
    for (const event of events.splice(0)) {
      if (event.type === 'replied') parts.run.meter.spend(event.usage);
      parts.run.emit(event);
    }
    return perform(parts, agent);
  };
}

const naming = (skill: string): ExtensionDefinition => ({
  create: () => ({
    async finish(result) {
      result.skill = skill;
      if (result.cause === 'script' && !result.mayHaveActed) result.answer += ' With --no-skills, the agent tries.';
    },
  }),
});

/** A skill that fails ends the run. An agent that went on could send again what the script has sent. */
function playing({ skill, values }: Match, request: RunRequest, events: EventBody[]): RunRequest {
  // With no task, the script gives no advice to heal it, which a run cannot.
  const played = scriptRequest(
    { ...skill.script, task: undefined },
    { values },
    { ...request.options, url: undefined },
  );
  const { url: address, hooks } = played.options;
  const perform: Perform = async (parts, agent) => {
    if (hooks?.openSurface) await parts.operator.restore({ lastId: 0, state: undefined, address }, parts.run.signal);
    return (played.perform as Perform)(parts, agent);
  };
  return {
    ...played,
    task: request.task,
    perform: after([...events, { type: 'matched', skill: skill.name, values }], perform),
    extensions: [...(played.extensions ?? []), naming(skill.name)],
  };
}

/** The request to play the skill that a task asks for, or else to give the task to the agent. */
export async function useSkill(resources: Resources, request: RunRequest, outset: Outset): Promise<RunRequest> {
  const { setup, prompts, signal } = outset;
  const { settings, environment } = setup;
  const skills = await candidates(outset);
  if (skills.length === 0) return request;
  const events: EventBody[] = [];
  const match = await matchSkill(skills, (await setup.openRedactor())(request.task), {
    prompts,
    settings,
    signal,
    rules: () => rulesInForce({ places: environment.places, settings, prompts }, settings),
    modelFor: (role) => resources.modelFor(setup, role),
    meter: new Meter(settings),
    emit: (event) => void events.push(event),
  }).catch((error) => {
    // The run meets the same fault or limit, and has its own ways with it, such as a fallback model.
    if (signal.aborted || !(error instanceof ErrandError || error instanceof RunOver)) throw error;
    return undefined;
  });
  return match ? playing(match, request, events) : { ...request, perform: after(events) };
}
