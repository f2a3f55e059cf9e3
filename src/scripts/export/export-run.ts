import { flagOf } from '../../config/catalog.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventOf, RunEvent, RunResult } from '../../core/events.ts';
import { wholly } from '../../core/page-text.ts';
import { CLIENT_MODEL, isHandMade } from '../../runs/journal.ts';
import { pythonString } from '../script/python-literal.ts';
import { parseScript, SCRIPT_VERSION, withValues } from '../script/script.ts';
import { cutAt, RESERVED, type Stand } from './names.ts';
import { inAddresses, ScriptWriter } from './script-writer.ts';
import { sightsOf } from './trace-value.ts';
import { writeCalls } from './write-calls.ts';
import { isMarkedBefore } from './write-marks.ts';

/** A script cannot grant itself these, so whoever runs it is reminded of them. */
const NEEDS = ['as', 'allowPath', 'allowApp', 'schema', 'out', 'collect', 'rowSchema', 'cdp'];
const USUAL = { surface: 'browser', viewport: '1280x720' };

const withPlaceholders = (text: string, stands: Stand[]): string =>
  cutAt(text, stands)
    .map((part) => (typeof part === 'string' ? part : `{{ ${part.name} }}`))
    .join('');

function headerOf(
  { task, model, settings, withheld = [] }: EventOf<'started'>,
  start: string,
  known: Stand[],
  all: Stand[],
): string[] {
  // Two fields that got the same value cannot be told apart in the task.
  const distinct = all.filter((one) => !all.some((other) => other !== one && other.value === one.value));
  const bases = known.filter(({ value }) => /^\w+:\/\//.test(value) && start.startsWith(value));
  const fields = {
    'errand-script': String(SCRIPT_VERSION),
    task: model === CLIENT_MODEL ? '' : withPlaceholders(task, distinct),
    url: withPlaceholders(start, [...bases, ...inAddresses(known, String)]),
    surface: settings.surface === USUAL.surface ? '' : String(settings.surface ?? ''),
    viewport: settings.viewport === USUAL.viewport ? '' : String(settings.viewport ?? ''),
  };
  const lines = Object.entries(fields).flatMap(([key, text]) =>
    text ? `# ${key}: ${/^["\s]|[\p{Cc}\u2028\u2029]/u.test(text) ? pythonString(text) : text}` : [],
  );
  const needs = NEEDS.filter((key) => withheld.includes(key) || [settings[key] || []].flat().length > 0);
  return [...lines, ...(needs.length > 0 ? [`# Recorded with ${needs.map(flagOf).join(', ')}.`] : [])];
}

/** A plain script of the calls that a journal has. `known` are the values to make parameters of, beside those typed. */
export function writeScript(events: readonly RunEvent[], result: RunResult | undefined, known: Stand[]): string {
  const started = events.find((event) => event.type === 'started');
  if (!started) throw new ErrandError('input', 'The journal of that run has lost its start.');
  const sights = sightsOf(events);
  const isFromClient = isHandMade(started.model);
  const isMarked = (value: string, index: number) => isMarkedBefore(events, index, value);
  const writer = new ScriptWriter({ task: started.task, sights, known, makesParameters: true, isFromClient, isMarked });
  writeCalls(events, 0, result, writer);
  const first = events.find((event) => event.type === 'observed')?.location ?? '';
  const start = String(started.settings.url ?? (/^https?:/.test(first) ? first : ''));
  const parameters = [...known, ...writer.parameters];
  const assignments = parameters.map(({ name, value }) => `${name} = ${pythonString(value)}`);
  const parts = [headerOf(started, start, known, parameters), assignments, writer.body];
  return `${parts.flatMap((lines) => lines.join('\n') || []).join('\n\n')}\n`;
}

/** A run as a script. `names` gives names to values in it. A script's own run gives that script, with its values. */
export function exportRun(events: readonly RunEvent[], names: Record<string, string> = {}): string {
  const scripted = events.find((event) => event.type === 'scripted');
  if (scripted) return withValues(parseScript(scripted.source), { ...scripted.values, ...names }).source;
  const known = Object.entries(names).map(([name, value]) => ({ name, value }));
  const unfit = known.find(({ name }) => !/^[A-Za-z_]\w*$/.test(name) || RESERVED.has(name));
  if (unfit)
    throw new ErrandError('input', `"${unfit.name}" cannot name a parameter. Use one such as "customer_name".`);
  const last = events.at(-1);
  const source = writeScript(events, last?.type === 'ended' ? last.result : undefined, known);
  const unused = known.find(({ name }) => source.match(wholly(name, 'g'))?.length === 1);
  if (unused) throw new ErrandError('input', `--set ${unused.name}: the run has no value "${unused.value}".`);
  return source;
}
