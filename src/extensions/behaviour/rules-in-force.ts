import { SYSTEM_NAME, userText } from '../../agent/step-request.ts';
import { type Message, message } from '../../core/message.ts';
import { isShipped } from '../../prompts/catalogue.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { NO_STORE, rulesFolder } from '../../retrieval/store-paths.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { Behaviour } from './behaviour.ts';
import { rulesIn, withoutRules } from './rule-list.ts';

export type RulesOwner = Pick<ExtensionHost, 'places' | 'settings' | 'prompts'>;

/** What the prompt `behaviour` may vary with. */
interface Occasion {
  task: string;
  surface: string;
  calls: string[];
}

const occasionVars = ({ settings }: RulesOwner, { task = '', surface = 'browser', calls = [] }: Partial<Occasion>) => ({
  task: userText(task),
  surface,
  os: SYSTEM_NAME,
  calls,
  python: settings.strategy === 'code',
  language: settings.language,
});

/** All the rules as text, for a person. A profile may hold Errand's own back from its model. */
export const printRules = (owner: RulesOwner): string =>
  `${owner.prompts.render(message('rules', { ...rulesInForce(owner).vars, own: true }))}\n`;

const hasOwnRuleFile = ({ catalogue }: Prompts): boolean => !catalogue.versions('behaviour').every(isShipped);

/** Undefined for the store that keeps nothing. */
export function storedRules(owner: RulesOwner, occasion: Partial<Occasion> = {}): Behaviour | undefined {
  const { places, settings, prompts } = owner;
  if (settings.memory === NO_STORE) return undefined;
  const listed = () => prompts.render(message('behaviour', occasionVars(owner, occasion)));
  return new Behaviour(rulesFolder(places.home, settings.memory), listed);
}

/** The one place where the prompt files' rules and the saved ones come together, for every role and command. */
export function rulesInForce(owner: RulesOwner, occasion: Partial<Occasion> = {}): Message {
  const { prompts } = owner;
  const store = storedRules(owner, occasion);
  const text = store?.saved();
  const vars = { ...occasionVars(owner, occasion), own: text !== undefined || hasOwnRuleFile(prompts) };
  if (!store || text === undefined) return message('rules', { ...vars, saved: '', withdrawn: [] });

  // A file that began as a copy of the prompt's rules: what was struck from it stays out, and the rest is not said twice.
  const copied = store.copied();
  const present = rulesIn(text);
  const withdrawn = withoutRules(copied, present).split('\n');
  const shipped = rulesIn(prompts.catalogue.versions('behaviour').at(-1)?.source.text ?? '');
  const repeated = [...store.listed(), ...rulesIn(copied).filter((rule) => shipped.includes(rule))];
  return message('rules', {
    ...vars,
    saved: userText(withoutRules(text, repeated).trim()),
    withdrawn: withdrawn.filter((line) => line.trim() && !text.includes(line)),
  });
}
