import { ErrandError } from '../../core/errors.ts';
import { namesUsed } from '../../core/placeholders.ts';
import { nameOf, requireValues, type Script, valuesOf } from '../script/script.ts';

/** A kept script, which a task in words can ask for. */
export interface Skill {
  name: string;
  path: string;
  /** The script's task, with `{{ name }}` where a value goes. */
  task: string;
  /** Where it starts. Absent on a phone or a desktop. */
  url?: string | undefined;
  /** The values that it was kept with. Those that the task does not name are used every time. */
  values: Record<string, string>;
}

export type KeptScript = Skill & { script: Script };

/** Refuses a script that no task could ask for. */
export function asSkill(name: string, path: string, script: Script): KeptScript {
  const { task, url, surface = 'browser' } = script;
  const refuse = (fault: string) => new ErrandError('input', `${nameOf(script)} cannot be a skill: ${fault}`);
  if (!task) throw refuse('it has no task. Say what it does, as in --task "Deactivate Maya Lind".');
  if (!url && surface === 'browser') throw refuse('it does not say where it starts. Add a line "# url: …".');
  if (!/\p{L}/u.test(task.replace(/\{\{.*?\}\}/g, ''))) throw refuse('its task has no words besides its values.');
  requireValues(script, namesUsed(task));
  return { name, path, task, url, values: valuesOf(script), script };
}
