import type { BoundCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import { type ControlReference, printLiteral } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { Control, Screen } from '../../core/screen.ts';
import { fold } from '../../util/text.ts';
import { holdsValue, linesAround, lookAlikeAt, lookAlikePage } from '../page/records.ts';
import { purposeOf, subjectOf } from './call-kind.ts';

const SHORTEST_QUERY = 2;

function queryValues(address: string): string[] {
  return [...(URL.parse(address)?.searchParams.values() ?? [])].map(fold);
}

/** What a script has searched for. A search also finds longer names, and a lone hit need not be the one that was meant. */
export class Queries {
  /** The values of the script's parameters. */
  readonly values: readonly string[];
  /** Those that are not the recorded ones, with which nobody has seen the script work. */
  private readonly given: readonly string[];
  private latest: string | undefined;
  /** The page in front is the one that a search has loaded. */
  private isAtResult = false;

  constructor(values: readonly string[], given: readonly string[]) {
    this.values = values.map((value) => value.trim()).filter((value) => value.length >= SHORTEST_QUERY);
    this.given = given.map(fold);
  }

  isGiven(text: string): boolean {
    return this.given.includes(fold(text));
  }

  /** The parameter by which a reference picks its record, if any. */
  keyOf({ name, near, like }: ControlReference): string | undefined {
    const texts = [typeof near === 'string' ? near : '', name, like ?? ''];
    return this.values.find((value) => texts.some((text) => holdsValue(text, value, false)));
  }

  /** What the page in front is a search for. */
  on({ location }: Screen): string | undefined {
    const asked = queryValues(location);
    return this.latest ?? this.values.find((value) => asked.includes(fold(value)));
  }

  note({ bound, screen, after, sent, navigated }: CallResult): void {
    if (!bound || bound.action.effect === 'read') return;
    const subject = subjectOf(bound, screen);
    const isSearch = purposeOf(subject, screen) === 'search';
    // The hit of that very name has been opened, so a heading such as "Edit Ann Lee" is no longer in doubt.
    if (navigated && subject?.role === 'link' && fold(subject.name) === fold(this.latest ?? ''))
      this.latest = undefined;
    const text = bound.action.does === 'enter-text' ? String(bound.args.text ?? '').trim() : undefined;
    if (navigated) this.isAtResult = isSearch;
    // A lone field that brings up controls or takes them away is a search, whatever it is called.
    const isFilter = () =>
      screen.nodes.filter(({ editable }) => editable).length === 1 && after?.nodes.length !== screen.nodes.length;
    if (text !== undefined && (isSearch || (this.values.includes(text) && isFilter())))
      this.latest = text.length >= SHORTEST_QUERY ? text : undefined;
    else if (bound.action.effect === 'leave' || (!isSearch && sent.some(({ method }) => method !== 'GET')))
      this.latest = undefined;
  }

  /** Refuses a control of a record that only looks like the one searched for, unless the script has named that record. */
  check(reference: ControlReference | undefined, control: Control, screen: Screen, does: BoundCall['action']['does']) {
    const query = this.on(screen);
    if (!query || does === 'hover' || does === 'scroll' || purposeOf(control, screen) === 'search') return;
    const { name = '', near, like } = reference ?? {};
    const isNamed = near === undefined ? fold(name).includes(fold(query)) : fold(String(near)) !== fold(query);
    if (isNamed || (like && fold(like).includes(fold(query)))) return;
    const isGiven = this.isGiven(query);
    const isBeside = linesAround(control, screen).some((line) =>
      line.some(({ name: text, editable }) => !editable && holdsValue(text, query, false)),
    );
    const found =
      lookAlikeAt(control, screen, query, isGiven) ??
      (isGiven && this.isAtResult && !isBeside ? lookAlikePage(screen, query) : undefined);
    const what = reference ? printLiteral(reference) : String(control.id);
    if (found) throw new ActionError(message('errors/replay/look-alike', { what, query, found }));
  }
}
