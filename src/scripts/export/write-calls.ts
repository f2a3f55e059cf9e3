import { ControlReference, type Literal, PointReference, printLiteral } from '../../core/call.ts';
import { textBefore } from '../../core/control-labels.ts';
import type { RunEvent, Target } from '../../core/events.ts';
import { controlById } from '../../core/find-control.ts';
import { hasState, type NodeState } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { NOT_READY } from '../play/misfit.ts';
import { mayHaveActedUnseen } from '../play/what-left.ts';
import { pythonLiteral, pythonString } from '../script/python-literal.ts';
import { dismissals, refusedTries } from './detours.ts';
import { mainSendOf, type Step, stepsOf } from './recorded-steps.ts';
import type { Field, ScriptWriter } from './script-writer.ts';
import { writeChecks, writeExcuses } from './write-checks.ts';
import { columnOf, writeControl } from './write-control.ts';

/** They only inform a model, or change what it remembers. */
const FOR_THE_MODEL =
  /^(read|inspect|tabs|remember|look|done|fail|propose_rule|(save|search|forget)_(memory|knowledge))$/;
/** Only a client has these calls. */
const FOR_DEBUGGING = /^(screenshot|console|requests?)$/;
const BEYOND_SCRIPTS = /^(resize|save_pdf|evaluate)$/;
const TICKED = ['checkbox', 'switch', 'menuitemcheckbox'];
/** The argument that holds what a call puts into the page, by its place and its name. */
const INPUTS: Record<string, (number | string)[]> = {
  type: [1, 'text'],
  write: [0, 'text'],
  select: [1, 'option'],
  dialog: [1, 'text'],
  upload: [1, 'path'],
};
const KEEP_LITERALS = ['press', 'scroll', 'type_secret', 'click'];

/** A click turns a thing over whichever way it is. A script says which way it is to be. */
function settingName(step: Step): string | undefined {
  const { parsed, target, control, afters, isFresh, before, arrival } = step;
  if (parsed.name !== 'click' || !target || parsed.args.length + Object.keys(parsed.keywords).length > 1)
    return undefined;
  if (TICKED.includes(target.role)) return target.checked ? 'uncheck' : 'check';
  const now = afters[0] && controlById(afters[0], target.id);
  if (!control || control.editable || control.role === 'combobox' || arrival !== before.location) return undefined;
  const gained = (state: NodeState) => now && hasState(now, state) && (!hasState(control, state) || !isFresh);
  const lost = (state: NodeState) => hasState(control, state) && (now ? !hasState(now, state) : afters.length === 0);
  if (gained('expanded') || lost('collapsed')) return 'expand';
  if (gained('collapsed') || lost('expanded')) return 'collapse';
  return gained('pressed') ? 'check' : lost('pressed') ? 'uncheck' : undefined;
}

/** The field that a call fills, and the best words to name its parameter by. */
function fieldOf(step: Step, value: string, later: Step[]): Field {
  const { parsed, target, control, before, purpose } = step;
  const subject = control ?? before.nodes.find((node) => node.editable && hasState(node, 'focused'));
  const name = target?.name ?? subject?.name ?? '';
  const key = JSON.stringify([parsed.name, target?.role, name, target?.near, target?.ambiguous && target.id]);
  const screens = [step, ...later.slice(0, 2)].flatMap(({ afters }) => afters);
  // A search is for a value of one of the columns that it finds.
  const column =
    purpose === 'search' ? screens.flatMap((screen) => columnOf(value.trim(), screen) ?? [])[0] : undefined;
  const previous = control && before.nodes[before.nodes.indexOf(control) - 1];
  const beside = control && (textBefore(control, before) || (previous?.role === 'text' && previous.name));
  const isLabel = /\p{L}/u.test(name) && name !== control?.value && !/^e\.?g\b|@|^https?:/i.test(name);
  const usual = { dialog: before.front?.text, upload: 'file', select: 'choice' }[parsed.name];
  const label = column ?? ((isLabel ? name : beside) || usual || 'content');
  return { key, label, near: target?.near, isSearch: purpose === 'search' };
}

function writeCall(step: Step, later: Step[], writer: ScriptWriter, as?: string): string | undefined {
  const { parsed: call, calling, index, target: first } = step;
  if (FOR_THE_MODEL.test(call.name)) return undefined;
  if (writer.material.isFromClient && FOR_DEBUGGING.test(call.name)) return undefined;
  if (writer.material.isFromClient && BEYOND_SCRIPTS.test(call.name))
    return comment(`Left out, as a script cannot do it: ${step.call}`);
  const unmet = [...(calling?.targets ?? [])];
  let warning = '';
  const control = (target: Target) => {
    const { text, isClear } = writeControl(target, step, writer);
    if (!isClear) warning = '  # Several controls fit this. Tell them apart.';
    return text;
  };
  const isTarget = (value: Literal, target: Target) =>
    value instanceof ControlReference || /^\[?(\d+)\]?$/.exec(String(value))?.[1] === String(target.id);
  const input = (value: Literal): string =>
    Array.isArray(value)
      ? `[${value.map(input).join(', ')}]`
      : writer.input(String(value), fieldOf(step, String(value), later), index);
  const write = (value: Literal, key: string | number): string => {
    if (value instanceof PointReference) return `at(${writer.text(value.description)})`;
    const isInput = INPUTS[call.name]?.includes(key) && value !== null;
    const target = !isInput && unmet[0] && isTarget(value, unmet[0]) && unmet.shift();
    if (target) return control(target);
    if (value instanceof ControlReference) return printLiteral(value);
    if (isInput) return input(value);
    if (call.name === 'collect') return `old(${pythonLiteral(value)})`;
    if (typeof value !== 'string' || KEEP_LITERALS.includes(call.name)) return pythonLiteral(value);
    if (call.name === 'find') return writer.sought(value);
    return ['navigate', 'open_tab'].includes(call.name) ? writer.address(value) : writer.text(value);
  };
  const typed = call.name === 'type' ? String(call.args[1] ?? call.keywords.text) : '';
  const [, placeholder, secret = '', enter] = /^(\[secret:(\w+)\])(\n?)$/.exec(typed) ?? [];
  if (placeholder && first && !writer.material.known.some(({ value }) => value === placeholder)) {
    const field = control(first);
    const note = `# The password was not kept. Give it as ERRAND_SECRET_${secret}.`;
    return `type_secret(${field}, ${pythonString(secret)})  ${note}${enter ? `\npress("Enter", ${field})` : ''}`;
  }
  const named = () => Object.entries(call.keywords).map(([key, value]) => `${key}=${write(value, key)}`);
  const args = [...call.args.map(write), ...named()];
  return `${as ?? settingName(step) ?? call.name}(${args.join(', ')})${warning}`;
}

export const comment = (text: string): string => `# ${shorten(text, 200).replace(/\s+/g, ' ')}`;

/** The text that one of the later calls typed, if the user's answer has it. */
const answerTyped = (told: string, later: Step[]): string | undefined =>
  later
    .flatMap(({ parsed }) => (parsed.name === 'type' ? String(parsed.args[1]).trim() : []))
    .find((typed) => typed && told.split('\n')[0]?.endsWith(` ${typed}`));

interface Written {
  /** The place in the journal of the first call that sent something for the job, or may have. */
  firstSend: number | undefined;
  /** Adds the checks, once it is known whether a later line reads the page that the last call left. */
  check(isLastChecked: boolean): void;
}

/** Writes the calls that worked, from the event `from` on. Those of a repair are no whole job, so any may be optional. */
export function writeCalls(
  events: readonly RunEvent[],
  from: number,
  writer: ScriptWriter,
  { isRepair = false } = {},
): Written {
  const all = stepsOf(events).filter(({ index }) => index >= from);
  const worked = all.filter(({ called }) => called?.ok);
  const refused = refusedTries(worked);
  const steps = worked.filter((step) => !refused.has(step));
  const optional = dismissals(steps, isRepair);
  const checked: Step[] = [];
  for (const [number, step] of all.entries()) {
    const { call, calling, called, index } = step;
    const later = all.slice(number + 1);
    const line = steps.includes(step)
      ? writeCall(step, later, writer, optional.has(step) ? 'dismiss' : undefined)
      : undefined;
    const asks = line?.startsWith('ask_user(');
    const answer = asks && answerTyped(called?.text ?? '', later);
    if (line && answer) writer.ask(index, line, answer);
    else if (line) writer.add(index, asks ? `${line}  # The script goes on whatever the answer is.` : line);
    else if (refused.has(step) && calling?.sends)
      writer.add(index, comment(`Left out, as the site refused it: ${call}`));
    else if (
      calling?.sends &&
      (!called || (!called.ok && calling.targets.length > 0 && !NOT_READY.test(called.code ?? '')))
    )
      writer.add(index, comment(`Left out, as ${called ? 'it failed' : 'its outcome is not known'}: ${call}`));
    if (line && !optional.has(step)) checked.push(step);
  }
  const work = checked.filter(
    (step) => step.purpose === 'work' && !/^(expand|collapse)$/.test(settingName(step) ?? ''),
  );
  const last = checked.findLast(({ calling }) => calling?.sends);
  return {
    firstSend: work.find(
      (step) => mainSendOf(step) || (step.calling?.sends && step.sends.length > 0) || mayHaveActedUnseen(step),
    )?.index,
    check(isLastChecked) {
      const excused = new Set<string>();
      for (const step of checked) {
        for (const line of writeExcuses(step, steps, writer).filter((one) => !excused.has(one))) {
          excused.add(line);
          writer.add(step.index - 0.5, line);
        }
        if (step.purpose === 'work' && !work.includes(step)) continue;
        for (const line of writeChecks(step, steps, writer, step === last && !isLastChecked))
          writer.add(step.index, line);
      }
    },
  };
}
