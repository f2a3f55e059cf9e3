import { type BoundCall, ocrTargets, pointReferences } from '../../agent/bind-call.ts';
import type { SurfaceTraits } from '../../agent/observer.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { quote } from '../../core/print-screen.ts';
import { type Control, hasState, isControl, type Screen } from '../../core/screen.ts';
import { describeFields } from '../common/describe-send.ts';
import { type Use, useOf } from './use-of.ts';

const AGREES = /^\W*(yes|ok(ay)?|continue|proceed|accept|done)\b/i;

interface Caution {
  surface: SurfaceTraits;
  /** Sends need a yes. */
  submit: boolean;
  listed(text: unknown): boolean;
}

const describe = ({ role, name }: Control): string => `the ${role} ${quote(name)}`;

function filledFields({ nodes }: Screen): string {
  const fields = nodes.filter((node) => node.editable || node.options);
  return describeFields({
    fields: fields.map((node) => [node.name, hasState(node, 'filled') ? '…' : (node.value ?? '')]),
    passwords: fields.filter((node) => hasState(node, 'password')).map(({ name }) => name),
  });
}

/** On a phone or a desktop no request can be held, so whatever cannot be named needs a yes. */
function riskUnseen(use: Use, { args }: BoundCall, screen: Screen, { listed }: Caution): string | undefined {
  if (use.shortcut || use.unknown === 'moved') return `press ${quote(String(args.keys))}`;
  for (const control of use.controls) {
    if (use.entersForm && !isSearch(control)) return `press Enter in ${describe(control)}`;
    if (control.role !== 'button') continue;
    if (!/[\p{L}\p{N}]/u.test(control.name)) return `use ${describe(control)}, whose name does not say what it does`;
    const texts = [screen.title, screen.front?.text, ...screen.nodes.map((node) => !isControl(node) && node.name)];
    const asked = AGREES.test(control.name) && texts.find(listed);
    if (asked) return `answer ${quote(asked)} with ${describe(control)}`;
  }
  return undefined;
}

/** What a call would do that needs the user's yes before it is made, in their words; undefined if nothing. */
export function riskOf(call: BoundCall, screen: Screen, caution: Caution): string | undefined {
  const { action, args } = call;
  const { submit, listed, surface } = caution;
  if (action.does === 'answer-dialog') {
    return args.accept && listed(screen.front?.text) ? `accept ${quote(screen.front?.text ?? '')}` : undefined;
  }
  if (listed(args.option)) return `choose ${quote(String(args.option))}`;
  const use = useOf(call, screen);
  const places = [
    ...pointReferences(call).map(([, { description }]) => quote(description)),
    ...ocrTargets(call).map(([, { name }]) => `what looks like ${quote(name)}`),
  ];
  if (use.unknown === 'point') return `${action.name} on ${places.join(' and ')}`;
  if (use.unknown === 'out of view') return `${action.name} on a control that is not in view`;

  // Its request will be held, and that question can show where it goes.
  const isAskedLater = (control: Control) => submit && control.sendsForm && !surface.missesSendsOf?.(control);
  const isRisky = (control: Control) =>
    (listed(control.name) && !isAskedLater(control)) ||
    (submit && surface.missesSendsOf?.(control) && !isSearch(control));
  const buttons = use.entersForm ? use.controls.flatMap((control) => buttonAfter(control, screen) ?? []) : [];
  const risky = [...use.controls, ...buttons].find(isRisky);
  if (risky) return risky.submits ? `use ${describe(risky)}${filledFields(screen)}` : `use ${describe(risky)}`;
  if (!surface.seesRequests) return riskUnseen(use, call, screen, caution);
  const reached = use.unknown && screen.nodes.filter(isControl).find(isRisky);
  return reached ? `press ${quote(String(args.keys))}, which may work ${describe(reached)}` : undefined;
}
