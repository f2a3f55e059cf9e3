import type { BoundCall } from '../../../agent/bind-call.ts';
import type { OutgoingRequest } from '../../../core/request.ts';
import type { Screen } from '../../../core/screen.ts';
import { holdsInput } from '../guide/progress.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import { textOfScreen, type WorkRecord } from './work-record.ts';

/** Why the task does not account for a send; undefined if it does. */
export function doubtAboutSend(
  task: TaskReading,
  record: WorkRecord,
  request: OutgoingRequest,
  call: BoundCall,
  screen: Screen,
): string | undefined {
  const control = call.targets.values().next().value;
  const isWhileTyping = control?.editable && !request.isForm && !String(call.args.text).endsWith('\n');
  const isMove =
    call.action.effect !== 'change' || (control?.role === 'link' && !task.hasKind(control.name, 'switching'));
  if (request.method === 'GET' || request.isBeacon || isWhileTyping || (isMove && !request.isForm)) return undefined;
  const name = [control?.name, call.args.option, call.args.text, screen.front?.text].join(' ');
  if (task.hasKind(name, 'signing_in') && task.hasKind(task.wanted, 'signing_in')) return undefined;
  if (task.findKind(control?.name ?? '', 'searching')?.word === 'search') return undefined;
  if (task.isQuestion && !task.requestsChange) return 'the task only asks a question';
  if (control && task.forbids(control.name)) return 'the task forbids that';

  const hasFilled = record.deeds.some(({ bound }) => [...(bound?.targets.values() ?? [])].some(holdsInput));
  const isNamed = task.sharedWith(name).length > 0;
  const followsNamed = task.sharedWith(record.deeds.at(-1)?.call ?? '').length > 0;
  const isPlain = !control || holdsInput(control) || !task.hasKind(control.name, 'switching');
  if (!isNamed && !(isPlain && (hasFilled || followsNamed))) return 'the task does not speak of that control';
  // The record must be on this screen, and the values in the request or beside it.
  const here = task.stemsOf([textOfScreen(screen), request.url, ...request.fields.flat()].join('\n'));
  const before = task.stemsOf(record.entered);
  const isAt = (stems: string[]) => (value: string) => task.stemsOf(value).every((stem) => stems.includes(stem));
  const named = task.values.map(({ text }) => text).filter((text) => !/\b(19|20)\d\d\b/.test(text));
  const absent = named.find((value) => !isAt(here)(value) && !isAt(before)(value));
  return absent === undefined ? undefined : `"${absent}" is neither in the request nor on the screen`;
}
