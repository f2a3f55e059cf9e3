import type { BoundCall } from '../../../agent/bind-call.ts';
import type { Step } from '../../../agent/history.ts';
import { shortLabelOf } from '../../../core/control-labels.ts';
import { type Control, isControl, type Screen } from '../../../core/screen.ts';

const TICKED_ROLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];

export const isTicked = (control: Control): boolean => TICKED_ROLES.includes(control.role);

export const holdsInput = (control: Control): boolean =>
  Boolean(control.editable || control.options) || isTicked(control);

/** The input that a call sets, if that is all it does. */
function inputOf({ action, targets, args }: BoundCall): Control | undefined {
  const [control] = targets.values();
  const sets = ['enter-text', 'choose', 'activate'].includes(action.does ?? '') && !String(args.text).endsWith('\n');
  return sets && control && holdsInput(control) ? control : undefined;
}

/** The radio buttons that stand in a row with this one. */
function groupOf(radio: Control, { nodes }: Screen): number[] {
  let first = nodes.findIndex(({ id }) => id === radio.id);
  let last = first;
  while (nodes[first - 1]?.role === 'radio') first--;
  while (nodes[last + 1]?.role === 'radio') last++;
  return nodes.slice(first, last + 1).flatMap(({ id }) => id ?? []);
}

/** What the agent has done so far, as far as it bears on this screen. */
export class Progress {
  /** The calls that worked, each with the screen that it was made on. */
  readonly moves: (BoundCall & { screen: Screen })[];
  /** The inputs set since anything else was last done, each as it was before. */
  readonly unsent: Control[];
  /** The input that was set last, whatever has been done since. */
  readonly lastInput: Control | undefined;
  /** All that the agent has typed or chosen. */
  readonly typed: string;
  readonly usedNames: string[];
  /** These also tell the rows that the used controls were in. */
  readonly usedLabels: string[];
  /** The control that has just asked for a file. */
  readonly wantsFile: Control | undefined;
  private readonly used: Set<number>;
  private readonly screen: Screen;

  constructor(steps: readonly Step[], screen: Screen) {
    this.screen = screen;
    this.moves = steps
      .flatMap(({ results }) => results)
      .flatMap(({ ok, bound, screen }) => (ok && bound ? [{ ...bound, screen }] : []));
    const last = steps.at(-1)?.results.at(-1);
    const asksForFile = last?.says.some(({ prompt }) => prompt === 'effects/browser/file-chooser');
    this.wantsFile = screen.nodes.filter(isControl).find(({ id }) => asksForFile && id === last?.bound?.args.id);
    const inputs = this.moves.map(inputOf);
    this.unsent = inputs.slice(inputs.lastIndexOf(undefined) + 1).filter((control) => control !== undefined);
    this.lastInput = inputs.findLast(Boolean);
    const acting = this.moves.filter(({ action }) => action.effect !== 'read');
    const targets = acting.flatMap(({ targets }) => [...targets.values()]);
    this.usedNames = targets.map(({ name }) => name);
    this.typed = acting.flatMap(({ args }) => [args.text, args.option, args.path]).join('\n');
    const labels = acting.map((move) =>
      [...move.targets.values()].map((control) => shortLabelOf(move.screen, control)),
    );
    this.usedLabels = labels.flat();
    // A page that redraws itself gives the control that was just used a new id.
    const lastNames = labels.at(-1) ?? [];
    const redrawn = screen.nodes
      .filter(isControl)
      .filter((control) => lastNames.includes(shortLabelOf(screen, control)));
    this.used = new Set([...targets, ...redrawn].map(({ id }) => id));
  }

  hasUsed = (control: Control): boolean => this.used.has(control.id);

  /** Whether a call would set again an input that has only just been set: a small model would undo its own work. */
  wouldRedo(call: BoundCall): boolean {
    const input = inputOf(call);
    if (input?.role === 'listbox') return input.value?.split(', ').includes(String(call.args.option)) ?? false;
    const settled = this.unsent.flatMap((one) => (one.role === 'radio' ? groupOf(one, this.screen) : one.id));
    return input !== undefined && settled.includes(input.id);
  }
}
