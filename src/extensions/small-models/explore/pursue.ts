import { act, open } from './act.ts';
import { answer } from './answer.ts';
import { change } from './change.ts';
import { GiveUp, NotFound } from './give-up.ts';
import type { Goal, Verb } from './goal.ts';
import { NoFilter } from './lists.ts';
import { countedIn, withoutBounds } from './shapes.ts';
import { count, extreme, sum } from './tally.ts';
import type { Proof, Toolkit } from './toolkit.ts';

type Pursuit = (goal: Goal, kit: Toolkit) => Promise<Proof>;

/** A figure that cannot be worked out from a list may be stated in so many words. If not, the first reason stands. */
const orQuoted =
  (workOut: Pursuit): Pursuit =>
  (goal, kit) =>
    workOut(goal, kit).catch((error) => {
      if (!(error instanceof GiveUp)) throw error;
      const counted = countedIn(kit.text) ?? goal.kind;
      const name = goal.name ?? kit.task.values.find(({ text }) => text.startsWith(counted))?.text;
      if (!name && (error instanceof NoFilter || !kit.task.stemsOf(counted)[0])) throw error;
      // "How many Oak Shelves" asks for a field of one record.
      const field = goal.field ?? (name ? 'quantity' : `number of ${counted}`);
      return answer({ ...goal, verb: 'get', name, field }, kit).catch((later) => {
        throw later instanceof GiveUp && !name ? error : later;
      });
    });

function get(goal: Goal, kit: Toolkit): Promise<Proof> {
  const own = kit.task.values.reduce((rest, { text }) => rest.replace(text, ''), kit.text);
  const compares = kit.task.hasKind(withoutBounds(own), 'greatest', 'least');
  return (compares ? orQuoted(extreme) : answer)(goal, kit);
}

/** Sites differ: one has a button where another has a field. If the first way is not there, the second is tried. */
const either =
  (first: Pursuit, second: Pursuit, recast: (goal: Goal, lack: NotFound) => Goal | undefined): Pursuit =>
  async (goal, kit) => {
    const calls = kit.driver.deeds;
    const { location } = await kit.driver.screen();
    return first(goal, kit).catch(async (error) => {
      const other = error instanceof NotFound && kit.driver.deeds === calls && recast(goal, error);
      if (!other) throw error;
      // A search takes the page that it starts on for the user's choice.
      await kit.driver.peek(location);
      return second(other, kit).catch((later) => {
        throw later instanceof NotFound ? error : later;
      });
    });
  };

function asField({ button = '', ...goal }: Goal, { hasRecord }: NotFound): Goal | undefined {
  const state = { field: 'status', text: button.toLowerCase().replace(/^mark (as )?/, ''), isChoice: true };
  return hasRecord ? { ...goal, verb: 'update', values: [state] } : undefined;
}

/** In a wiki, a page is made by following a link to it and writing in its empty editor. */
function asWantedPage({ values: [title, text, other], ...goal }: Goal): Goal | undefined {
  return goal.kind === 'page' && title && text && !other
    ? { ...goal, verb: 'update', name: title.text, values: [text], isNew: true }
    : undefined;
}

/** What the model took for a new record's place may be one of its fields. */
function asChoice({ inside, ...goal }: Goal): Goal | undefined {
  return inside ? { ...goal, values: [...goal.values, { field: inside, text: inside, isChoice: true }] } : undefined;
}

function asButton({ values: [value, other], ...goal }: Goal, { hasRecord }: NotFound): Goal | undefined {
  return hasRecord && value && !other && /^\p{Ll}+$/u.test(value.text)
    ? { ...goal, verb: 'press', button: value.text, values: [] }
    : undefined;
}

const PURSUITS: Record<Verb, Pursuit> = {
  get,
  count: orQuoted(count),
  sum: orQuoted(sum),
  open,
  create: either(change, change, (goal) => asWantedPage(goal) ?? asChoice(goal)),
  update: either(change, act, asButton),
  comment: change,
  delete: act,
  press: either(act, change, asField),
};

export const pursue: Pursuit = (goal, kit) => PURSUITS[goal.verb](goal, kit);
