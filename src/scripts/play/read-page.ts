import type { RunContext } from '../../agent/run-context.ts';
import { type ControlReference, printCall } from '../../core/call.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { wholly } from '../../core/page-text.ts';
import type { Screen } from '../../core/screen.ts';
import { linesOf, readValues, type ValuePlace } from '../../extensions/common/page/read-values.ts';
import { linesSaying } from '../../extensions/common/page/wording.ts';
import { findTarget, findTargets } from './find-target.ts';
import type { ScriptSteps } from './script-steps.ts';
import { seek } from './seek.ts';
import { passedNotices, type SendChecks } from './send-checks.ts';
import type { TypedFields } from './typed-fields.ts';

interface Reader {
  steps: ScriptSteps;
  checks: SendChecks;
  fields: TypedFields;
}

const PAGE_STATUS = `performance.getEntriesByType('navigation')[0]?.responseStatus`;

/** No call has loaded the first page, so none has told its status. */
async function refuseErrorPage({ operator }: RunContext, { steps }: Reader, call: string): Promise<void> {
  if (steps.hasMoved || !operator.traits.seesRequests || (await steps.current()).front) return;
  steps.hasMoved = true;
  const status = await operator.evaluate(PAGE_STATUS).catch((error) => {
    if (!(error instanceof ErrandError)) throw error;
  });
  if (typeof status === 'number' && status >= 400)
    throw new ActionError(message('errors/replay/error-page', { call, status }));
}

/** The script's function `text`. */
export async function readText(run: RunContext, reader: Reader, given: ValuePlace, deadline: number): Promise<string> {
  const place = run.operator.redact(given);
  const what = printCall({ name: 'text', args: [place.near], keywords: {} });
  reader.checks.raiseDoubt();
  await refuseErrorPage(run, reader, what);
  const sought = { hint: place.near, matches: (screen: Screen) => readValues(linesOf(screen), place) };
  const [value, ...others] = await seek(reader.steps, sought, deadline);
  if (others.length > 0) throw new ActionError(message('errors/replay/ambiguous', { what, count: others.length + 1 }));
  if (value !== undefined) return value;
  const line = linesOf(await reader.steps.current()).some((pieces) =>
    pieces.some(({ text }) => wholly(place.near, 'i').test(text)),
  );
  throw new ActionError(
    line ? message('errors/replay/no-value', { what }) : message('errors/replay/missing', { what }),
  );
}

/** The script's functions `expect` and `exists`. */
export async function isThere(
  run: RunContext,
  { steps, checks, fields }: Reader,
  wanted: string | ControlReference,
  deadline: number,
): Promise<boolean> {
  if (typeof wanted !== 'string') {
    const { found } = await findTarget(run, steps, wanted, { deadline, key: undefined });
    if (found.length > 0) checks.sawControl((before) => findTargets(before, wanted).length > 0);
    return found.length > 0;
  }
  const [last] = steps.latest.findLast(({ results }) => results[0]?.bound?.action.effect !== 'read')?.results ?? [];
  const passed = (last ? passedNotices(last) : []).map((name) => ({ role: 'text', name }));
  // A form that comes back still holds what was typed, which shows nothing.
  const shown = (screen: Screen): Screen => {
    const isTyped = (value = '') => checks.hasSent && fields.texts.includes(value.trim());
    const nodes = screen.nodes.map((node) => (isTyped(node.value) ? { ...node, value: '' } : node));
    return { ...screen, nodes: [...nodes, ...passed] };
  };
  const [hint = ''] = wanted.split('{}').sort((a, b) => b.length - a.length);
  const matches = (screen: Screen) => (linesSaying(shown(screen), wanted, fields.texts).length > 0 ? [true] : []);
  const isFound = (await seek(steps, { hint: hint.trim(), matches }, deadline)).length > 0;
  if (isFound) checks.sawText(wanted, fields.texts);
  return isFound;
}
