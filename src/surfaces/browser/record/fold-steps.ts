import type { Literal } from '../../../core/call.ts';
import type { ShownStep } from '../../../core/demonstration.ts';
import type { Sent } from '../../../core/request.ts';
import { type Control, hasState, type Screen } from '../../../core/screen.ts';
import type { CallDeed, Deed } from './report.ts';

/** A deed as it came in. */
export interface RawStep {
  deed: Deed;
  /** The controls that it names, as far as its screen has them. */
  targets: Control[];
  before: Screen;
  after?: Screen | undefined;
  sent: Sent[];
  /** It brought up the system's dialog for choosing files. */
  opensChooser?: boolean;
  /** It answers "Leave this page?" for a move that is made with the browser's own controls, and comes after that. */
  isEarly?: boolean;
}

type RawCall = RawStep & { deed: CallDeed };

const isCall = (step: RawStep | undefined, name: RegExp): step is RawCall =>
  step?.deed.kind === 'call' && name.test(step.deed.name);

const isKey = (step: RawStep | undefined, keys: RegExp): boolean =>
  isCall(step, /^press$/) && keys.test(String(step.deed.args?.[0]));

const isOnSame = (one: RawStep, other: RawStep): boolean =>
  one.targets[0] !== undefined && one.targets[0].id === other.targets[0]?.id;

const hasSent = ({ sent }: RawStep): boolean => sent.some(({ isBeacon }) => !isBeacon);

const textOf = ({ deed }: RawCall): string => String(deed.args?.[0]);

const isEntry = (step: RawStep | undefined): step is RawCall =>
  isCall(step, /^(type|select)$/) && !textOf(step).endsWith('\n');

/** Two steps as one, which is named as the first found the page. */
const joined = (first: RawStep, second: RawStep, deed = second.deed): RawStep => ({
  deed,
  targets: first.targets,
  before: first.before,
  after: second.after,
  sent: [...first.sent, ...second.sent],
});

function join(last: RawStep, step: RawStep): RawStep | undefined {
  if (step.deed.kind === 'nothing') {
    return { ...last, after: step.sent.length ? step.after : last.after, sent: [...last.sent, ...step.sent] };
  }
  if (last.opensChooser && isCall(step, /^upload$/) && last.targets.length > 0) return joined(last, step);
  if (!isOnSame(last, step)) return undefined;
  // `type` clicks its field by itself.
  if (isCall(last, /^(double_)?click$/) && isCall(step, /^type$/)) return joined(last, step);
  if (!isEntry(last)) return undefined;
  if (last.deed.name === 'type' && isKey(step, /^Enter$/)) {
    const text = textOf(last).replace(/\r$/, '');
    return joined(last, step, { ...last.deed, args: [`${text}\n`] });
  }
  return isCall(step, /^(type|select)$/) && !last.deed.adds && !step.deed.adds ? joined(last, step) : undefined;
}

/** What a click on no control did, if anything: it took the focus from a field, or it did what no call can. */
function explainStray(step: RawStep, last: RawStep | undefined, next: Screen | undefined): RawStep {
  const { deed, before, after } = step;
  if (deed.kind !== 'stray') return step;
  const hasMoved = next !== undefined && next.location !== before.location;
  if (isEntry(last) && last.deed.name === 'type' && !hasMoved && deed.text.startsWith('A click')) {
    const leave: CallDeed = { kind: 'call', name: 'press', keys: [0], args: ['Tab'] };
    if (!hasSent(step) || before.nodes.some((node) => node.id === last.targets[0]?.id && hasState(node, 'focused')))
      return { ...step, deed: leave, targets: last.targets, before: last.before };
  }
  const linesOf = ({ nodes }: Screen) =>
    nodes.flatMap(({ name, value, states = [], ambient }) =>
      ambient ? [] : JSON.stringify([name, value, states.filter((state) => state !== 'focused')]),
    );
  const [was, now] = [linesOf(before), linesOf(after && after.above === before.above ? after : before)];
  const matters =
    hasSent(step) || hasMoved || now.some((line) => !was.includes(line)) || deed.text.includes('<canvas>');
  if (!matters && now.length === was.length) return { ...step, deed: { kind: 'nothing' } };
  return { ...step, deed: { kind: 'gap', text: `${deed.text}, which is no control, changed the page.`, matters } };
}

/** Tab only moves on, unless the field that it leaves makes something of that. */
function isIdleTab(step: RawStep, last: RawStep | undefined, next: RawStep | undefined): boolean {
  if (!isKey(step, /^(Shift\+)?Tab$/) || hasSent(step)) return false;
  if (step.targets[0]?.role === 'combobox' && step.targets[0].editable) return false;
  // A key that names no control goes wherever the focus has been taken.
  if (isCall(next, /^(press|write)$/) && next.targets.length === 0 && !isKey(next, /Tab$/)) return false;
  return !(isEntry(last) && last.deed.name === 'type' && isOnSame(last, step)) || isCall(next, /^(type|select)$/);
}

/** A value that was put right before anything was done with it. */
function isCorrected(step: RawStep, later: RawStep[]): boolean {
  if (!isEntry(step) || step.deed.name !== 'type' || step.deed.adds || hasSent(step)) return false;
  const next = later.find((one) => !isEntry(one) || hasSent(one) || isOnSame(step, one));
  return isCall(next, /^type$/) && isOnSame(step, next) && !next.deed.adds;
}

function joinAll(steps: RawStep[]): RawStep[] {
  const kept: RawStep[] = [];
  for (const step of steps) {
    let one = step;
    for (let last = kept.at(-1); last; last = kept.at(-1)) {
      const both = join(last, one);
      if (!both) break;
      kept.pop();
      one = both;
    }
    if (one.deed.kind !== 'nothing') kept.push(one);
  }
  return kept;
}

/** With no move to follow, the person stayed or closed the tab, and a replay is never asked. */
function inReplayOrder(steps: RawStep[]): RawStep[] {
  return steps.flatMap((step, index) => {
    const last = steps[index - 1];
    if (step.isEarly) return [];
    return last?.isEarly && isCall(last, /^dialog$/) && last.deed.args?.[0] && isCall(step, /^(navigate|back|reload)$/)
      ? [step, last]
      : step;
  });
}

function toShown({ deed, targets, before, after, sent }: RawStep): ShownStep[] {
  const scene = { before, after, sent };
  if (deed.kind === 'mark' || deed.kind === 'gap') return [{ ...deed, ...scene }];
  if (deed.kind !== 'call') return [];
  const { name, keys, args = [], keywords = {}, secret } = deed;
  if (targets.length < keys.length || (name === 'upload' && targets.length === 0)) {
    return [{ kind: 'gap', text: `A control for "${name}" is on no screen.`, matters: true, ...scene }];
  }
  const ids = targets.map(({ id }) => id);
  const single = (value: Literal) => (Array.isArray(value) && value.length === 1 ? (value[0] ?? value) : value);
  const all = name === 'press' ? [...args, ...ids] : [...ids, ...args.map(single)];
  return [{ kind: 'call', call: { name, args: all, keywords }, targets, secret, ...scene }];
}

/** The fewest calls that do what the person did. */
export function foldSteps(raw: RawStep[]): ShownStep[] {
  const real = raw.filter(({ deed }) => deed.kind !== 'nothing');
  const explained = raw.map((step) => {
    const at = real.indexOf(step);
    return explainStray(step, real[at - 1], step.after ?? real[at + 1]?.before);
  });
  const steps = inReplayOrder(joinAll(explained)).filter(({ opensChooser }) => !opensChooser);
  const withoutTabs = steps.filter((step, index) => {
    const next = steps.slice(index + 1).find((one) => !isKey(one, /Tab$/));
    return !isIdleTab(step, steps[index - 1], next);
  });
  return withoutTabs.filter((step, index) => !isCorrected(step, withoutTabs.slice(index + 1))).flatMap(toShown);
}
