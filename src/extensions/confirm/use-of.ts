import { type BoundCall, ocrTargets, pointReferences } from '../../agent/bind-call.ts';
import { parametersOf } from '../../core/action.ts';
import { focusedControl } from '../../core/focused-control.ts';
import type { Control, Screen } from '../../core/screen.ts';
import { keyKinds } from './keys.ts';

/** What a call does to a screen, as far as that can be told before it is made. */
export interface Use {
  /** The controls that it works. Typing in a field, without Enter, works none. */
  controls: Control[];
  /** It works a control that cannot be named: at a `point`, `out of view`, or wherever earlier keys `moved` the focus. */
  unknown?: 'point' | 'out of view' | 'moved';
  /** The field whose text it changes. */
  edits?: Control;
  /** It presses Enter, which in a field or on a checkbox works a form's main button. */
  entersForm?: boolean;
  /** It presses keys that an app may have given any meaning. */
  shortcut?: boolean;
}

const takesEnterItself = ({ role }: Control): boolean => /^(button|link|menuitem|tab|option)$/.test(role);

/** The control that a call names or, for keys and text, the one with the focus. */
export const subjectOf = ({ action, args, targets }: BoundCall, screen: Screen): Control | undefined =>
  (action.does === 'send-keys' || action.does === 'enter-text') && args.id === undefined
    ? focusedControl(screen)
    : targets.get('id');

function useOfKeys(keys: string, subject: Control | undefined): Use {
  const use: Use = { controls: [] };
  let focus = subject;
  for (const kind of keyKinds(keys)) {
    if (kind === 'look') continue;
    if (kind === 'move') focus = undefined;
    else if (focus?.editable && (kind === 'edit' || kind === 'space')) use.edits = focus;
    else if (kind === 'edit' || kind === 'shortcut') use.shortcut = true;
    else if (!focus) use.unknown = subject || keyKinds(keys).includes('move') ? 'moved' : 'out of view';
    else {
      use.controls.push(focus);
      use.entersForm ||= kind === 'enter' && !takesEnterItself(focus);
    }
  }
  return use;
}

export function useOf(call: BoundCall, screen: Screen): Use {
  const { action, args, targets } = call;
  if (action.effect === 'read' || action.does === 'select-text') return { controls: [] };
  if (pointReferences(call).length + ocrTargets(call).length > 0)
    return { controls: [], ...(action.does !== 'scroll' && { unknown: 'point' }) };
  const subject = subjectOf(call, screen);
  if (action.does === 'send-keys') return useOfKeys(String(args.keys), subject);
  const named = parametersOf(action).filter(({ name, meaning }) => meaning?.kind === 'control' && name in args);
  if (named.length > targets.size) return { controls: [], unknown: 'out of view' };
  const entersForm = String(args.text ?? '').endsWith('\n');
  if (action.does === 'enter-text' && !subject) return { controls: [], ...(entersForm && { unknown: 'out of view' }) };
  if (subject?.editable && action.does !== 'drag') {
    return { controls: entersForm ? [subject] : [], entersForm, ...(action.does !== 'activate' && { edits: subject }) };
  }
  // Scrolling a list works nothing, but it does move a slider.
  const controls = [...targets.values()].filter(({ role }) => action.does !== 'scroll' || role === 'slider');
  return { controls, entersForm };
}
