import { Message, message } from '../core/message.ts';
import { NO_SCREEN } from '../core/screen.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Setup } from '../runtime/resources.ts';
import { CATALOG } from '../runtime/settings.ts';
import { isFolder } from '../util/paths.ts';
import { journalOf } from './recorded.ts';
import type { Services } from './services.ts';

/** What chose a run's layers, rules and model, and the calls that its prompts offered. */
const OF_A_REQUEST = [
  ...['model', 'modelFor', 'profile', 'prompts', 'memory', 'strategy', 'language'],
  ...['without', 'allowHost', 'allowPath', 'grantHosts', 'temperature', 'reasoning', 'contextWindow'],
];

/** The settings under which a run's requests were made, perhaps with another profile. */
export function requestSettingsOf({ home }: Services, run: string, profile?: string): RunOptions {
  const [first] = journalOf(home, run);
  const stored = Object.entries(first?.type === 'started' ? first.settings : {});
  const options: RunOptions = Object.fromEntries(
    stored.filter(([key]) => OF_A_REQUEST.includes(key) && CATALOG.schemas.has(key)),
  );
  // A folder that is gone since is shown by what the request then lacks.
  return {
    ...options,
    prompts: [options.prompts ?? []].flat().filter(isFolder),
    ...(profile && { profile: [profile] }),
  };
}

/** Where a run was when it made the request that is this event. */
export function locationAt({ home }: Services, run: string, asked: object): string {
  const events = journalOf(home, run);
  const before = events.slice(0, events.indexOf(asked as (typeof events)[number]));
  return before.findLast((event) => event.type === 'observed')?.location ?? '';
}

/** A request with the cards that a step at this address, app or program would get now. */
export function withCards({ prompt, vars }: Message, prompts: Prompts, location: string): Message {
  if (!Array.isArray(vars.cards)) return message(prompt, vars);
  const cards = prompts.cardsFor({ ...NO_SCREEN, kind: /^https?:/.test(location) ? 'Page' : 'App', location });
  const wereCut = Array.isArray(vars.cut) && vars.cut.includes('cards');
  return message(prompt, { ...vars, cards: wereCut ? cards.slice(0, vars.cards.length) : cards });
}

/** A request with the rules that are in force now. */
export function withRules({ prompt, vars }: Message, prompts: Prompts, { settings, environment }: Setup): Message {
  if (!(vars.rules instanceof Message)) return message(prompt, vars);
  const rules = rulesInForce({ places: environment.places, settings, prompts }, vars.rules.vars);
  return message(prompt, { ...vars, rules });
}
