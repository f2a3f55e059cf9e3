import { type BoundCall, pointReferences } from '../agent/bind-call.ts';
import { parametersOf } from '../core/action.ts';

import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import { quote } from '../core/print-screen.ts';
import { type Control, hasState, isControl, type Screen } from '../core/screen.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { waitForUser } from './wait-for-user.ts';

const ENTER = /(^|[+\s])(Numpad)?(Enter|Return)\b|\n/i;
const SPACE = /(^|\+)(Space| )$/i;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const wordsOf = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

export const mentions = (text: string, word: string): boolean =>
  wordsOf(text).includes(UNSPACED_SCRIPT.test(word) ? wordsOf(word).trim() : wordsOf(word));

/** What a call would do that needs the user's yes, in their words; undefined if nothing. */
function riskOf(
  { action, args, targets }: BoundCall,
  screen: Screen,
  submit: boolean,
  words: string[],
): string | undefined {
  const listed = (text: unknown) => typeof text === 'string' && words.some((word) => mentions(text, word));
  const describe = (control: Control) => `the ${control.role} ${quote(control.name)}`;
  if (action.effect === 'read' || action.name === 'hover') return undefined;
  // Whatever is drawn at a point could be anything.
  const places = pointReferences({ args }).map(([, { description }]) => quote(description));
  if (places.length > 0) return action.name === 'scroll' ? undefined : `${action.name} on ${places.join(' and ')}`;
  if (action.name === 'dialog') {
    return args.accept && listed(screen.front?.text) ? `accept ${quote(screen.front?.text ?? '')}` : undefined;
  }
  if (listed(args.option)) return `choose ${quote(String(args.option))}`;

  const keys = String(args.keys ?? '');
  const enter = ENTER.test(keys) || String(args.text ?? '').endsWith('\n');
  if (action.name === 'press' && !enter && !SPACE.test(keys)) return undefined;
  const focused = screen.nodes.filter(isControl).find((control) => hasState(control, 'focused'));
  const controls = targets.size > 0 ? [...targets.values()] : action.name === 'press' && focused ? [focused] : [];
  // A control out of view, or whatever has the focus, could be anything.
  if (controls.length === 0) {
    const takesControl = parametersOf(action).some(({ name, meaning }) => meaning?.kind === 'control' && name in args);
    return takesControl || action.name === 'press' ? `${action.name} on a control that is not in view` : undefined;
  }
  for (const control of controls) {
    if (control.editable && !enter) continue;
    if (submit && control.submits) return `submit the form with ${describe(control)}`;
    if (listed(control.name)) return `use ${describe(control)}`;
  }
  return undefined;
}

/** Pauses for the user's yes before a form is submitted or a control on the word list is used. */
export const confirmation: FeatureDefinition = {
  create({ settings: { confirmSubmit, confirmWords }, user }) {
    if (!confirmSubmit && confirmWords.length === 0) return undefined;
    return {
      async guard(call, screen, signal) {
        const risk = riskOf(call, screen, confirmSubmit, confirmWords);
        if (risk && !(await waitForUser(user.confirm, `May the agent ${risk} at ${screen.location}?`, signal))) {
          throw new ActionError(message('errors/user-declined'));
        }
      },
    };
  },
};
