import { wholly } from '../../core/page-text.ts';
import type { ValuePlace } from '../../extensions/common/page/read-values.ts';
import { fold } from '../../util/text.ts';
import { pythonString } from '../script/python-literal.ts';
import { tokensIn } from './address-tokens.ts';
import { cutAt, joined, Names, type Stand } from './names.ts';
import { type Sight, type Trace, traceValue } from './trace-value.ts';

/** A shorter value is met by chance too often to stand for anything but itself. */
const SHORTEST_STAND = 3;
const ASKS_AGAIN = /confirm|repeat|again|re-?(type|enter)|verif|wiederhol|bestätig/i;

/** Where a value is typed or chosen. */
export interface Field {
  /** Equal for two calls on one field. */
  key: string;
  label: string;
  near: string | undefined;
  isSearch: boolean;
}

interface Material {
  task: string;
  sights: Sight[];
  /** The variables that there are already. */
  known: Stand[];
  /** Whether what was typed becomes a parameter. */
  makesParameters: boolean;
  /** There was no task, so all that was typed counts as given, and there is no answer. */
  isFromClient?: boolean;
  /** Whether a person had marked this value as a result by that place in the journal, and so took it from the page. */
  isMarked?(value: string, index: number): boolean;
}

/** Writes the values of a run as Python: a parameter, a reading of the page, or else a literal. */
export class ScriptWriter {
  readonly material: Material;
  readonly parameters: Stand[] = [];
  /** Lines, each with the place in the journal that it belongs at. */
  private readonly lines: { index: number; text: string }[] = [];
  private readonly readings = new Map<string, Stand>();
  private readonly stands: Stand[];
  /** What was searched for. Other values keep their case: the user "admin" is not the link "Admin". */
  private readonly queries: Stand[] = [];
  /** The fields that each variable has gone into. */
  private readonly fields = new Map<Stand, Field[]>();
  private readonly picked: Stand[] = [];
  /** The tokens of addresses, as they are spelt there. */
  private readonly tokens: Stand[] = [];
  private readonly names: Names;

  constructor(material: Material) {
    this.material = material;
    this.stands = [...material.known];
    this.names = new Names(material.known.map(({ name }) => name));
  }

  get body(): string[] {
    return this.inOrder.map(({ text }) => this.tokens.reduce((rest, { value }) => rest.replaceAll(value, '…'), text));
  }

  private get inOrder(): { index: number; text: string }[] {
    return [...this.lines].sort((a, b) => a.index - b.index);
  }

  /** How many lines of the body come before the call at this place in the journal. */
  linesBefore(index: number): number {
    return this.inOrder.flatMap((line) => (line.index < index ? line.text.split('\n') : [])).length;
  }

  /** The variables that say which record is meant: what was searched for, picked from a list, or named by the user. */
  get keys(): Stand[] {
    const { known } = this.material;
    const isKey = (one: Stand) => this.picked.includes(one) || (known.includes(one) && !this.fields.has(one));
    return this.telling.filter((one) => isKey(one) || this.fields.get(one)?.some(({ isSearch }) => isSearch));
  }

  /** The variables whose values are not met by chance. */
  get telling(): Stand[] {
    return this.stands.filter(({ value }) => value.length >= SHORTEST_STAND);
  }

  add(index: number, text: string): void {
    this.lines.push({ index, text });
  }

  holdsValue(text: string): boolean {
    return cutAt(text, this.telling, this.queries).some((part) => typeof part !== 'string');
  }

  /** Whether the line of the call at this place in the journal uses a variable. */
  usesValue(index: number): boolean {
    const code = this.lines.flatMap((line) =>
      line.index === index ? line.text.replace(/(?<!f)"(?:[^"\\]|\\.)*"/g, '') : [],
    );
    const variables = [...this.stands, ...this.parameters];
    return variables.some(({ name }) => wholly(name).test(code.join(' ')));
  }

  /** A text of the page's, which may repeat what a variable holds. */
  text(text: string, more: Stand[] = []): string {
    return joined(cutAt(text, [...more, ...this.stands.filter(({ value }) => value === text), ...this.telling]));
  }

  address(address: string): string {
    return joined(this.addressParts(address, (name) => `quoted(${name})`));
  }

  /** An address, cut at its variables. A token in it becomes a parameter that has no default. */
  addressParts(address: string, nameOf: (name: string) => string): (string | Stand)[] {
    const whole = this.stands.filter(({ value }) => /^\w+:\/\//.test(value) && address.startsWith(value));
    const spellings = inAddresses(this.stands, nameOf);
    for (const { label, spelt } of this.material.makesParameters ? tokensIn(address) : []) {
      if ([...this.tokens, ...spellings, ...whole].some(({ value }) => value.includes(spelt))) continue;
      const name = this.names.after(label);
      this.parameters.push({ name, value: new URLSearchParams(`v=${spelt}`).get('v') ?? spelt, isWithheld: true });
      this.tokens.push({ name, value: spelt });
    }
    const tokens = this.tokens.map(({ name, value }) => ({ name: nameOf(name), value }));
    return cutAt(address, [...whole, ...tokens, ...spellings]);
  }

  /** A text that is looked for in any letter case, as a search for "Mug" may find "mug". */
  sought(text: string): string {
    return joined(cutAt(text, [...this.stands.filter(({ value }) => value === text), ...this.telling], this.queries));
  }

  /** Makes a parameter of a record that the task names, and that was picked from among others. */
  pick(text: string, label: string): void {
    const { task, makesParameters } = this.material;
    if (!makesParameters || text.length < SHORTEST_STAND || this.holdsValue(text) || !wholly(text).test(task)) return;
    const stand = { name: this.names.after(label), value: text };
    for (const list of [this.parameters, this.stands, this.picked]) list.push(stand);
  }

  /** What was typed into a field, or chosen in it, at this place in the journal. */
  input(typed: string, field: Field, index: number): string {
    const { task, sights, known, makesParameters, isFromClient } = this.material;
    const value = typed.replace(/\n$/, '');
    const isOwn = isFromClient && !this.material.isMarked?.(value, index);
    const isGiven = value.trim() !== '' && (isOwn || wholly(value, 'i').test(task));
    const isTelling = value.length >= SHORTEST_STAND;
    let stand = this.standFor(value, field);
    if (!stand && isTelling && !isGiven) {
      const seen = sights.filter((sight) => sight.index < index).map(withoutControls);
      const trace = traceValue(value, seen, `${task} ${field.label}`);
      stand = trace && this.read(trace);
      if (stand) this.stands.push(stand);
    }
    if (!stand && (!value.trim() || !makesParameters || cutAt(value, known).length > 1)) return this.text(typed);
    if (!stand) {
      stand = { name: this.names.after(field.label, field), value };
      this.parameters.push(stand);
      if ((isGiven || field.isSearch) && isTelling) this.stands.push(stand);
    }
    this.fields.set(stand, [...(this.fields.get(stand) ?? []), field]);
    if (value !== typed || field.isSearch) this.queries.push(stand);
    return joined(value === typed ? [stand] : [stand, '\n']);
  }

  /** Two fields that got one value need not get one the next time, unless one repeats or looks up the other. */
  private standFor(value: string, field: Field): Stand | undefined {
    const equal = [...this.stands, ...this.parameters].filter((one) => one.value === value);
    const isTelling = value.length >= SHORTEST_STAND;
    const repeats =
      isTelling && (field.isSearch || ASKS_AGAIN.test(field.label) || fold(field.label).includes(fold(value)));
    const belongs = (one: Stand) =>
      this.fields.get(one)?.some(({ key, isSearch }) => key === field.key || (isSearch && isTelling));
    const given = equal.filter((one) => one.isRead || this.material.known.includes(one) || this.picked.includes(one));
    return (
      equal.find(belongs) ??
      given.find((one) => !this.fields.has(one)) ??
      given[0] ??
      (repeats ? equal.at(-1) : undefined)
    );
  }

  /** A call of `text`. What is read elsewhere may not be known yet at its line, so only parameters stand in it. */
  reading({ near, ...rest }: ValuePlace): string {
    const keywords = Object.entries(rest).flatMap(([key, one]) => (one ? `, ${key}=${pythonString(one)}` : []));
    const parameters = this.telling.filter(({ isRead }) => !isRead);
    return `text(${joined(cutAt(near, parameters, this.queries))}${keywords.join('')})`;
  }

  /** The variable for a value that the page shows. Its line goes where the agent saw it. */
  read({ value, place, index }: Trace): Stand {
    const call = this.reading(place);
    const label = place.column ?? (this.holdsValue(place.near) ? 'result' : place.near);
    const stand = this.readings.get(call + value) ?? this.define(index, label, value, call);
    this.readings.set(call + value, stand);
    return stand;
  }

  /** What the user answered, and the agent then typed, is asked for afresh. */
  ask(index: number, call: string, answer: string): void {
    this.stands.push(this.define(index, 'answer', answer, call));
  }

  private define(index: number, label: string, value: string, call: string): Stand {
    const name = this.names.after(label);
    this.add(index, `${name} = ${call}`);
    return { name, value, isRead: true };
  }
}

/** What a field offers or already holds was not taken from the page. */
const withoutControls = ({ index, lines }: Sight): Sight => ({
  index,
  lines: lines.map((line) => line.map((piece) => (piece.kind === 'control' ? { ...piece, text: '' } : piece))),
});

/** Each value in the two ways that an address may spell it. */
const inAddresses = (stands: Stand[], nameOf: (name: string) => string): Stand[] =>
  stands
    .filter(({ value }) => value.length >= SHORTEST_STAND)
    .flatMap(({ name, value }) => {
      const encoded = encodeURIComponent(Buffer.from(value).toString());
      return [encoded, encoded.replaceAll('%20', '+')].map((spelt) => ({ name: nameOf(name), value: spelt }));
    });
