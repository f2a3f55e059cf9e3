import type { Target } from '../../core/events.ts';
import { wholly } from '../../core/page-text.ts';
import { pythonString } from '../script/python-literal.ts';
import { cutAt, joined, Names, type Stand } from './names.ts';
import { type Sight, type Trace, traceValue } from './trace-value.ts';

/** A shorter value is met by chance too often to stand for anything but itself. */
const SHORTEST_STAND = 3;
const SEARCH_FIELD = /search|find|filter|query/i;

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
  private readonly names: Names;

  constructor(material: Material) {
    this.material = material;
    this.stands = [...material.known];
    this.names = new Names(material.known.map(({ name }) => name));
  }

  get body(): string[] {
    return [...this.lines].sort((a, b) => a.index - b.index).map(({ text }) => text);
  }

  /** The variables whose values are not met by chance. */
  get telling(): Stand[] {
    return this.stands.filter(({ value }) => value.length >= SHORTEST_STAND);
  }

  add(index: number, text: string): void {
    this.lines.push({ index, text });
  }

  /** Whether a line after this place in the journal fails if the page lacks some text. */
  checksAfter(index: number): boolean {
    return this.lines.some((line) => line.index > index && /^(\w+ = text|expect)\(/.test(line.text));
  }

  /** A text of the page's, which may repeat what a variable holds. */
  text(text: string, more: Stand[] = []): string {
    return joined(cutAt(text, [...more, ...this.stands.filter(({ value }) => value === text), ...this.telling]));
  }

  address(address: string): string {
    const whole = this.stands.filter(({ value }) => /^\w+:\/\//.test(value) && address.startsWith(value));
    return joined(cutAt(address, [...whole, ...inAddresses(this.stands, (name) => `quoted(${name})`)]));
  }

  /** A text that is looked for in any letter case, as a search for "Mug" may find "mug". */
  sought(text: string): string {
    return joined(cutAt(text, [...this.stands.filter(({ value }) => value === text), ...this.telling], this.queries));
  }

  control({ role, name, near }: Target): string {
    const surroundings = near === undefined ? '' : `, near=${this.sought(near)}`;
    return `control(${pythonString(role)}, ${this.sought(name)}${surroundings})`;
  }

  /** What was typed into a field, or chosen in it, at this place in the journal. */
  input(typed: string, field: string, index: number): string {
    const { task, sights, known, makesParameters, isFromClient } = this.material;
    const value = typed.replace(/\n$/, '');
    const isOwn = isFromClient && !this.material.isMarked?.(value, index);
    const isGiven = value.trim() !== '' && (isOwn || wholly(value, 'i').test(task));
    const isTelling = value.length >= SHORTEST_STAND;
    let stand = [...known, ...this.stands.filter(({ isRead }) => isRead || isTelling)].find(
      (one) => one.value === value,
    );
    if (!stand && isTelling && !isGiven && field) {
      const seen = sights.filter((sight) => sight.index < index).map(withoutControls);
      const trace = traceValue(value, seen, `${task} ${field}`);
      stand = trace && this.read(trace);
      if (stand) this.stands.push(stand);
    }
    if (!stand && (!value.trim() || !makesParameters || cutAt(value, known).length > 1)) return this.text(typed);
    if (!stand) {
      stand = { name: this.names.after(field), value };
      this.parameters.push(stand);
      if (isGiven && isTelling) this.stands.push(stand);
    }
    if (value !== typed || SEARCH_FIELD.test(field)) this.queries.push(stand);
    return joined(value === typed ? [stand] : [stand, '\n']);
  }

  /** The variable for a value that the page shows. Its line goes where the agent saw it. */
  read({ value, place: { near, column, like }, index }: Trace): Stand {
    const keywords = Object.entries({ column, like }).flatMap(([key, one]) =>
      one ? `, ${key}=${pythonString(one)}` : [],
    );
    // What is read elsewhere may not be known yet at that line.
    const parameters = this.telling.filter(({ isRead }) => !isRead);
    const call = `text(${joined(cutAt(near, parameters, this.queries))}${keywords.join('')})`;
    const stand = this.readings.get(call + value) ?? this.define(index, column ?? near, value, call);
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
export const inAddresses = (stands: Stand[], nameOf: (name: string) => string): Stand[] =>
  stands
    .filter(({ value }) => value.length >= SHORTEST_STAND)
    .flatMap(({ name, value }) => {
      const encoded = encodeURIComponent(Buffer.from(value).toString());
      return [encoded, encoded.replaceAll('%20', '+')].map((spelt) => ({ name: nameOf(name), value: spelt }));
    });
