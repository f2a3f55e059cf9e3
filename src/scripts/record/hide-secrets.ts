import { placeholderOf, type Redaction } from '../../agent/redaction.ts';
import { printCall } from '../../core/call.ts';
import type { ShownCall, ShownStep } from '../../core/demonstration.ts';
import { mapText } from '../../core/message.ts';
import { printScreen } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import { Redactor } from '../../extensions/secrets/redactor.ts';
import { hidePassword } from '../../extensions/secrets/typed-password.ts';

type Typed = ShownStep & ShownCall & { secret: string };
type Known = Pick<Redaction, 'redact' | 'names'>;

const isSecret = (step: ShownStep): step is Typed =>
  step.kind === 'call' && step.secret !== undefined && textOf(step) !== '';

const textOf = ({ call }: ShownCall): string => String(call.args[1]).replace(/[\r\n]+$/, '');

/** A name for each field that got a secret. One that the user has stored keeps its own. */
function nameFields(typed: Typed[], known: Known): Map<number | undefined, string> {
  const latest = new Map(typed.map((step) => [step.targets[0]?.id, step]));
  const byValue = new Map<string, string>();
  const nameFor = (step: Typed): string => {
    const stored = /^\[secret:(\w+)\]$/.exec(known.redact(textOf(step)))?.[1];
    const taken = [...known.names, ...byValue.values()];
    let name = step.secret;
    for (let number = 2; taken.includes(name); number++) name = `${step.secret}_${number}`;
    return stored ?? name;
  };
  for (const step of latest.values()) byValue.set(textOf(step), byValue.get(textOf(step)) ?? nameFor(step));
  return new Map([...latest].map(([id, step]) => [id, byValue.get(textOf(step)) ?? '']));
}

/** The steps with a placeholder for each secret that was typed, and the way to take their echoes out of any text. */
export function hideSecrets(steps: ShownStep[], task: string, known: Known) {
  const typed = steps.filter(isSecret);
  const names = nameFields(typed, known);
  const redactor = new Redactor();
  const inAddresses = steps.flatMap(({ sent }) => sent.flatMap(({ passwords = [] }) => passwords));
  for (const step of typed) {
    const [name, value] = [names.get(step.targets[0]?.id) ?? '', textOf(step)];
    const label = step.targets[0]?.name ?? '';
    hidePassword(redactor, { name, value, label, call: printCall(step.call), task, screen: printScreen(step.before) });
    for (const field of inAddresses) redactor.watchPhrase(name, `${field}=`, value, '');
  }
  const censor = (screen: Screen): Screen => ({
    ...screen,
    nodes: screen.nodes.map((node) => {
      const name = node.value && node.id !== undefined && names.get(node.id);
      return name ? { ...node, value: placeholderOf(name) } : node;
    }),
  });
  const hide = (step: ShownStep): ShownStep => {
    const scene = { before: censor(step.before), after: step.after && censor(step.after) };
    if (!isSecret(step)) return { ...step, ...scene };
    const [id = null, text] = step.call.args;
    const placeholder = placeholderOf(names.get(step.targets[0]?.id) ?? '') + (String(text).endsWith('\n') ? '\n' : '');
    return { ...step, ...scene, call: { ...step.call, args: [id, placeholder] } };
  };
  return {
    steps: steps.map(hide),
    redact: <Value>(value: Value): Value => mapText(known.redact(value), (text) => redactor.redact(text)),
  };
}
