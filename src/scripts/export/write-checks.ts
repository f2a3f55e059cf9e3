import { ControlReference } from '../../core/call.ts';
import { isSearch } from '../../core/is-search.ts';
import { findExactly } from '../../core/lasting-reference.ts';
import { wholly } from '../../core/page-text.ts';
import { hasState, isControl, type Screen } from '../../core/screen.ts';
import { linesSaying } from '../../extensions/common/page/wording.ts';
import { spacedWords } from '../../util/text.ts';
import { kindOf, partsOf, queryNames } from '../page/address-kind.ts';
import { isRedirect } from '../play/send-checks.ts';
import { pythonString } from '../script/python-literal.ts';
import { isNewKind, troubleAfter } from './detours.ts';
import { lastingWords, proofOf } from './proof.ts';
import { hasFailed, mainSendOf, type RecordedSend, type Step } from './recorded-steps.ts';
import type { ScriptWriter } from './script-writer.ts';
import { anchorOf } from './write-control.ts';

const LONGEST_VALUE_SOUGHT = 80;

const isPlainLoad = ({ method, status }: RecordedSend): boolean => method === 'GET' && !isRedirect(status);

/** The kind of an address, with `{}` for each part that may be the record's. */
function kindIn(address: string, step: Step, steps: Step[], writer: ScriptWriter): string {
  const values = writer.telling.map(({ value }) => spacedWords(value));
  // What was in an address before any value had been used cannot follow from one.
  const first = Math.min(...steps.flatMap((one) => (writer.usesValue(one.index) ? one.index : [])));
  const early = new Set(steps.flatMap(({ index, before }) => (index <= first ? partsOf(before.location) : [])));
  const said = spacedWords(`${step.target?.name ?? ''}`);
  const isOwn = (part: string) =>
    values.some((value) => value === spacedWords(part) || (!early.has(part) && value.includes(spacedWords(part))));
  const isFixed = (part: string) => first > step.index || early.has(part) || said.includes(spacedWords(part));
  return kindOf(address, { isFixed, isOwn, isRequest: address !== step.arrival });
}

/** The requests that did not succeed in the recording, which was done all the same. */
export function writeExcuses(step: Step, steps: Step[], writer: ScriptWriter): string[] {
  const main = mainSendOf(step);
  const isExcused = (send: RecordedSend) => hasFailed(send) || (send.status === null && send !== main);
  const kinds = step.sends.filter(isExcused).map((send) => `${send.method} ${kindIn(send.url, step, steps, writer)}`);
  return [...new Set(kinds)].map((kind) => `may_fail(${pythonString(kind)})  # It did not succeed in the recording.`);
}

function writeSent(step: Step, steps: Step[], writer: ScriptWriter): string | undefined {
  const send = mainSendOf(step);
  if (!send || hasFailed(send)) return undefined;
  const { arrival, before } = step;
  const known = queryNames(before.location);
  // A name that the answer adds to the query, such as "saved", is the site's word that it worked.
  const names = isRedirect(send.status)
    ? queryNames(arrival).filter((name) => /^[a-z_-]+$/i.test(name) && !known.includes(name))
    : [];
  const page = kindIn(arrival, step, steps, writer) + (names.length > 0 ? `?${names.join('&')}` : '');
  const hasMoved = /^https?:/.test(arrival) && (arrival !== before.location || isRedirect(send.status));
  const parts = [
    pythonString(`${send.method} ${kindIn(send.url, step, steps, writer)}`),
    ...(send.status === null ? [] : [`status=${send.status}`]),
    ...(hasMoved ? [`page=${pythonString(page)}`] : []),
  ];
  return `expect_sent(${parts.join(', ')})`;
}

/** With no words for it, a site shows its work by another button in the record's row, or by the value itself. */
function writeOutcome(step: Step, after: Screen, earlier: Screen[], writer: ScriptWriter): string | undefined {
  const { before, control } = step;
  const anchor = control && anchorOf(control, before, writer);
  const isBeside = (screen: Screen, name: string) =>
    findExactly(screen, new ControlReference('button', name, anchor?.text)).length;
  const buttons = after.nodes.filter(({ role }) => role === 'button');
  const hasGone = control?.role === 'button' && after.location === before.location && !isBeside(after, control.name);
  const added = buttons.filter(({ name }) => isBeside(after, name) === 1 && !isBeside(before, name));
  const [button] = added;
  if (hasGone && button && added.length === 1 && !/\d/.test(button.name))
    return `control("button", ${writer.sought(button.name)}${anchor ? `, near=${anchor.written}` : ''})`;
  const texts = ({ nodes }: Screen) => nodes.filter((node) => !node.editable).map(({ name }) => name);
  const shows = (screen: Screen, value: string) => texts(screen).some((text) => wholly(value).test(text));
  // A list may show the next record on another of its pages.
  const isInPlace = after.location === before.location && !after.below;
  const shown = writer.telling.find(
    ({ value }) =>
      value.length <= LONGEST_VALUE_SOUGHT && shows(after, value) && !earlier.some((one) => shows(one, value)),
  );
  const isOwnPage = kindOf(after.location).includes('{}');
  return isOwnPage || (isInPlace && !step.sends.some(({ status }) => isRedirect(status))) ? shown?.name : undefined;
}

/** A fixed address leads to the recorded record whichever one was searched for, so its page must name that one. */
function writeArrival({ index, afters: [after] }: Step, steps: Step[], writer: ScriptWriter): string[] {
  if (writer.usesValue(index) || !steps.some((one) => one.index < index && writer.usesValue(one.index))) return [];
  const headings = after?.nodes.filter(({ role }) => role === 'heading') ?? [];
  const key = writer.keys.find(({ value }) => headings.some(({ name }) => wholly(value).test(name)));
  return key ? [`expect(${key.name})`] : [];
}

/** What a replay would doubt, though the recording met it too. */
function writeTrouble(step: Step, steps: Step[], values: string[]): string | undefined {
  const trouble = troubleAfter(step, steps);
  if (trouble?.kind === 'refusal') {
    const words = lastingWords([{ role: 'text', name: trouble.text }], values);
    return step.afters.some((after) => linesSaying(after, words).length > 0) ? pythonString(words) : undefined;
  }
  const fields = step.afters[0]?.nodes.filter((node) => isControl(node) && node.editable && !isSearch(node)) ?? [];
  const field = trouble?.kind === 'sign-in' && (fields.find((one) => hasState(one, 'password')) ?? fields[0]);
  return field ? `control(${pythonString(field.role)}, ${pythonString(field.name)})` : undefined;
}

/**
 * The lines that hold a replay of a call to what came of it in the recording. `isLast`: no later line would notice if
 * it had not worked.
 */
export function writeChecks(step: Step, steps: Step[], writer: ScriptWriter, isLast: boolean): string[] {
  const arrival = step.parsed.name === 'navigate' ? writeArrival(step, steps, writer) : [];
  if (arrival.length > 0) return arrival;
  const sent = writeSent(step, steps, writer);
  if (step.purpose === 'search' || !(sent || step.calling?.sends)) return [];
  const values = writer.telling.map(({ value }) => value);
  const isFilled = steps.some((one) => one.index <= step.index && /^(type|select|upload|write)/.test(one.call));
  const backdrop = {
    earlier: [...new Set(steps.flatMap(({ index, before }) => (index <= step.index ? before : [])))],
    values,
    isNewKind: isNewKind(step, steps),
    isRecordPage: kindIn(step.arrival, step, steps, writer).includes('{}'),
    isOnlyCheck: isLast && !sent,
  };
  const isWork = step.purpose === 'work' && (sent || isLast || (isFilled && step.target?.role !== 'link'));
  // A link with a token may only open a form, whose words are no news. The next line then shows that it is there.
  const opens = !isLast && step.target?.role === 'link' && step.sends.every(isPlainLoad);
  const words = isWork ? proofOf(sent && !opens ? step : { ...step, sends: [] }, backdrop) : undefined;
  const after = step.afters.at(-1);
  const outcome = () =>
    sent && isWork && !opens && after ? writeOutcome(step, after, backdrop.earlier, writer) : undefined;
  const sign = words ? pythonString(words) : (writeTrouble(step, steps, values) ?? outcome());
  return [...(sent ? [sent] : []), ...(sign ? [`expect(${sign})`] : [])];
}
