import { houseRulesFor } from '../agent/bind-role.ts';
import { Message, message } from '../core/message.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import { declarerOf } from '../prompts/check/includers.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { sampleValues } from '../prompts/sample-values.ts';
import { TemplateError } from '../prompts/template/fault.ts';
import type { Fields } from '../prompts/variable-types.ts';
import { rehearse } from './rehearse.ts';
import type { Resources, Setup } from './resources.ts';
import { sampleRequest } from './sample-request.ts';

const SAMPLE_TASK = '…';
/** It is sent alone with a picture, and not in the frame of the other roles. */
const UNFRAMED = 'roles/grounding';

const isRole = (name: string): boolean => name.startsWith('roles/');

/** The first use of a prompt in a request or in its variables. */
function useOf(name: string, value: unknown): Message | undefined {
  if (value instanceof Message) return value.prompt === name ? value : useOf(name, value.vars);
  if (typeof value !== 'object' || value === null) return undefined;
  for (const item of Object.values(value)) {
    const found = useOf(name, item);
    if (found) return found;
  }
  return undefined;
}

/** An included prompt sees an optional variable that its includer was not given as `none`. */
function asIncluded(name: string, declared: Fields = new Map(), vars: Message['vars'] = {}): Message {
  return message(name, { ...vars, ...Object.fromEntries([...declared.keys()].map((key) => [key, vars[key] ?? null])) });
}

/** For a role, the whole of the first request that asks it. For any other prompt, itself with the values that it had. */
export function partOf(prompts: Prompts, name: string, requests: readonly Message[]): Message | undefined {
  const declarer = declarerOf(prompts.catalogue, name);
  const request = requests.find((one) => useOf(declarer, one));
  return (
    request &&
    (isRole(name)
      ? request
      : asIncluded(name, prompts.catalogue.declared(declarer, 'vars'), useOf(declarer, request)?.vars))
  );
}

function says(prompts: Prompts, said: Message): boolean {
  try {
    return prompts.render(said) !== '';
  } catch (error) {
    if (error instanceof TemplateError) return false;
    throw error;
  }
}

/** A prompt with a value of each declared type. Optional ones are left out, unless it then says nothing. */
export async function typedSample(setup: Setup, prompts: Prompts, name: string, task = SAMPLE_TASK): Promise<Message> {
  const { catalogue } = prompts;
  const declared = catalogue.declared(declarerOf(catalogue, name), 'vars') ?? new Map();
  const { surface, os, python, language, note, now } = (await sampleRequest(setup, prompts)).vars;
  const known = { task, surface, os, python, language, note, now };
  const sample = (full: boolean) => asIncluded(name, declared, sampleValues(catalogue, declared, { known, full }));
  return says(prompts, sample(false)) ? sample(false) : sample(true);
}

/**
 * A prompt as a run with these settings would send it. What a short run comes to is taken from a rehearsal, and the
 * rest is made from the declared types.
 */
export async function samplePrompt(
  resources: Resources,
  setup: Setup,
  prompts: Prompts,
  name: string,
  task = SAMPLE_TASK,
): Promise<Message> {
  const { settings, environment } = setup;
  const isLate = isRole(name) || name === 'overview';
  const planning: Setup = { ...setup, settings: { ...settings, strategy: 'planned', verify: true } };
  const until = (request: Message) => partOf(prompts, isLate ? name : 'request', [request]) !== undefined;
  for (const one of isLate ? [setup, planning] : [setup]) {
    const requests = await rehearse(resources, one, prompts, { task, until, scripted: name === 'roles/scripter' });
    const found = partOf(prompts, name, requests);
    if (found && says(prompts, found)) return found;
  }
  const question = await typedSample(setup, prompts, name, task);
  if (!isRole(name) || name === UNFRAMED) return question;
  const rules = () =>
    rulesInForce({ places: environment.places, settings, prompts }, { task, surface: settings.surface });
  const house = houseRulesFor({ prompts, rules, settings }, name.slice('roles/'.length));
  return message('role', { question, schema: '‹schema›', ...house });
}
