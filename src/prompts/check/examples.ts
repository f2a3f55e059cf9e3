import { type Action, parametersOf, signatureOf } from '../../core/action.ts';
import type { Call } from '../../core/call.ts';
import { CallSyntaxError, parseCalls } from '../../core/parse-calls.ts';
import { didYouMean } from '../../util/nearest.ts';
import { type Fault, faultAt, MAX_FAULTS } from '../template/fault.ts';
import type { Template } from '../template/syntax.ts';
import { walk } from '../template/walk.ts';

export type KnownAction = Pick<Action, 'name' | 'args'>;

const EXPECTED: Partial<Record<CallSyntaxError['expected'], string>> = {
  call: 'a call',
  value: 'a value, such as a number or a quoted string',
  quote: 'a closing quote',
  control: 'control(role, name, near?)',
  depth: 'less nesting',
};

function fits({ args, keywords }: Call, action: KnownAction): boolean {
  const parameters = parametersOf(action);
  const rest = parameters.slice(args.length);
  return (
    args.length <= parameters.length &&
    Object.keys(keywords).every((keyword) => rest.some(({ name }) => name === keyword)) &&
    rest.every(({ name, optional }) => optional || name in keywords)
  );
}

function faultInCall(call: Call, actions: readonly KnownAction[]): string | undefined {
  const named = actions.filter(({ name }) => name === call.name);
  const [first] = named;
  const names = actions.map(({ name }) => name);
  if (!first) return `This example calls "${call.name}", which is no action.${didYouMean(call.name, names)}`;
  return named.some((action) => fits(call, action)) ? undefined : `This example does not fit ${signatureOf(first)}.`;
}

/** Checks each `<action>…</action>` that is written out. One with a template tag inside it cannot be known. */
export function checkExamples(template: Template, actions: readonly KnownAction[]): Fault[] {
  const faults: Fault[] = [];
  for (const node of walk(template.body)) {
    if (node.kind !== 'text') continue;
    const report = (offset: number, text: string | undefined) =>
      text && faults.length < MAX_FAULTS && faults.push(faultAt(template, node.at + offset, text));
    const closed = node.text.slice(0, node.text.lastIndexOf('</action>') + '</action>'.length);
    for (const { 0: example, index } of closed.matchAll(/<action>(?:(?!<action>).)*?<\/action>/gs)) {
      try {
        const calls = parseCalls(example, '<action>'.length, '</action>');
        if (calls.length === 0) report(index, 'This example holds no call.');
        for (const call of calls) {
          report(index + Math.max(0, example.search(`\\b${call.name}\\s*\\(`)), faultInCall(call, actions));
        }
      } catch (error) {
        if (!(error instanceof CallSyntaxError)) throw error;
        const expected = EXPECTED[error.expected] ?? `"${error.expected}"`;
        report(index + error.offset, `This example does not parse: expected ${expected}.`);
      }
    }
  }
  return faults;
}
