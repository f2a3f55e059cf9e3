import { flagOf } from '../../config/catalog.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventOf, RunEvent, RunResult } from '../../core/events.ts';
import { wholly } from '../../core/page-text.ts';
import { CLIENT_MODEL, isHandMade } from '../../runs/journal.ts';
import { groupBy } from '../../util/group-by.ts';
import { IDENTIFIER } from '../script/parse-plain.ts';
import { pythonString } from '../script/python-literal.ts';
import { parseScript, SCRIPT_VERSION, withValues } from '../script/script.ts';
import { isToken } from './address-tokens.ts';
import { cutAt, RESERVED, type Stand } from './names.ts';
import { ScriptWriter } from './script-writer.ts';
import { sightsOf } from './trace-value.ts';
import { writeCalls } from './write-calls.ts';
import { writeEnding } from './write-ending.ts';
import { isMarkedBefore } from './write-marks.ts';

/** A script cannot grant itself these, so whoever runs it is reminded of them. */
const NEEDS = ['as', 'allowPath', 'allowApp', 'schema', 'out', 'collect', 'rowSchema', 'cdp'];
const USUAL = { surface: 'browser', viewport: '1280x720' };

const withPlaceholders = (parts: (string | Stand)[]): string =>
  parts.map((part) => (typeof part === 'string' ? part : `{{ ${part.name} }}`)).join('');

/** The task with its parameters. Those that share a value take its places in turn, if it has one for each. */
function taskWith(task: string, all: Stand[]): string {
  const groups = groupBy(all, ({ value }) => value);
  const parts = cutAt(
    task,
    [...groups.values()].flatMap((group) => group.slice(0, 1)),
  );
  const placed = parts.map((part, at) => {
    if (typeof part === 'string') return part;
    const group = groups.get(part.value) ?? [];
    const places = parts.flatMap((one, index) => (one === part ? index : []));
    return group.length === 1 ? part : (places.length === group.length && group[places.indexOf(at)]) || part.value;
  });
  return withPlaceholders(placed);
}

function headerOf({ task, model, settings, withheld = [] }: EventOf<'started'>, url: string, all: Stand[]): string[] {
  const fields = {
    'errand-script': String(SCRIPT_VERSION),
    task: model === CLIENT_MODEL ? '' : taskWith(task, all),
    url,
    surface: settings.surface === USUAL.surface ? '' : String(settings.surface ?? ''),
    viewport: settings.viewport === USUAL.viewport ? '' : String(settings.viewport ?? ''),
  };
  const lines = Object.entries(fields).flatMap(([key, text]) =>
    text ? `# ${key}: ${/^["\s]|[\p{Cc}\u2028\u2029]/u.test(text) ? pythonString(text) : text}` : [],
  );
  const needs = NEEDS.filter((key) => withheld.includes(key) || [settings[key] || []].flat().length > 0);
  return [...lines, ...(needs.length > 0 ? [`# Recorded with ${needs.map(flagOf).join(', ')}.`] : [])];
}

/** A run as a script, and what else it takes to play that. */
export interface Exported {
  source: string;
  /** For the parameters whose values the script does not have, as they may be credentials. */
  values: Record<string, string>;
  /** The line of the first call that sent something for the job. */
  firstSend?: number | undefined;
}

/** A plain script of the calls that a journal has. `known` are the values to make parameters of, beside those typed. */
function writeScript(events: readonly RunEvent[], result: RunResult | undefined, known: Stand[]): Exported {
  const started = events.find((event) => event.type === 'started');
  if (!started) throw new ErrandError('input', 'The journal of that run has lost its start.');
  const sights = sightsOf(events);
  const isFromClient = isHandMade(started.model);
  const isMarked = (value: string, index: number) => isMarkedBefore(events, index, value);
  const writer = new ScriptWriter({ task: started.task, sights, known, makesParameters: true, isFromClient, isMarked });
  const first = events.find((event) => event.type === 'observed')?.location ?? '';
  const start = writer.addressParts(String(started.settings.url ?? (/^https?:/.test(first) ? first : '')), String);
  const { firstSend, check } = writeCalls(events, 0, writer);
  check(writeEnding(events, result, writer, firstSend !== undefined));
  const parameters = [...known, ...writer.parameters];
  const assignments = parameters.map(({ name, value, isWithheld }) =>
    isWithheld ? withheldLine(name) : `${name} = ${pythonString(value)}`,
  );
  const header = headerOf(started, withPlaceholders(start), parameters);
  const top = [header, assignments].flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
  return {
    source: `${[...top, ...writer.body].join('\n').trimEnd()}\n`,
    values: Object.fromEntries(
      parameters.flatMap(({ name, value, isWithheld }) => (isWithheld ? [[name, value]] : [])),
    ),
    firstSend: firstSend === undefined ? undefined : top.length + writer.linesBefore(firstSend) + 1,
  };
}

const withheldLine = (name: string): string =>
  `${name} = ...  # It may let its holder in, so it was not kept. Give it with --set.`;

/** A script's own run gives that script, with its values. */
function scriptAgain({ source, values }: EventOf<'scripted'>, names: Record<string, string>): Exported {
  const script = parseScript(source);
  const given = { ...values, ...names };
  const hidden = script.parameters.filter(({ name, value }) => value === null && isToken(name, given[name] ?? ''));
  const lines = withValues(script, given).source.split('\n');
  for (const { name, line } of hidden) lines[line - 1] = withheldLine(name);
  return { source: lines.join('\n'), values: Object.fromEntries(hidden.map(({ name }) => [name, given[name] ?? ''])) };
}

/** `names` gives names to values in the run. */
export function exportScript(events: readonly RunEvent[], names: Record<string, string> = {}): Exported {
  const scripted = events.find((event) => event.type === 'scripted');
  if (scripted) return scriptAgain(scripted, names);
  const known = Object.entries(names).map(([name, value]) => ({ name, value }));
  const unfit = known.find(({ name }) => !new RegExp(`^${IDENTIFIER}$`, 'u').test(name) || RESERVED.has(name));
  if (unfit)
    throw new ErrandError('input', `"${unfit.name}" cannot name a parameter. Use one such as "customer_name".`);
  const last = events.at(-1);
  const exported = writeScript(events, last?.type === 'ended' ? last.result : undefined, known);
  const unused = known.find(({ name }) => exported.source.match(wholly(name, 'g'))?.length === 1);
  if (unused) throw new ErrandError('input', `--set ${unused.name}: the run has no value "${unused.value}".`);
  return exported;
}

/** A run as a script's source. */
export const exportRun = (events: readonly RunEvent[], names: Record<string, string> = {}): string =>
  exportScript(events, names).source;
