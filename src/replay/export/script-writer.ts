import type { RunResult, Target } from '../../core/events.ts';
import { wholly } from '../page-text.ts';
import { pythonLiteral, pythonString } from '../script/python-literal.ts';
import { cutAt, joined, Names, type Stand } from './names.ts';
import { traceAnswer } from './trace-answer.ts';
import { type Sight, type Trace, traceValue } from './trace-value.ts';

/** A shorter value is met by chance too often to stand for anything but itself. */
const SHORTEST_STAND = 3;

export interface Material {
  task: string;
  sights: Sight[];
  /** The variables that there are already. */
  known: Stand[];
  /** Whether what was typed becomes a parameter. */
  makesParameters: boolean;
}

/** Writes the values of a run as Python: a parameter, a reading of the page, or else a literal. */
export class ScriptWriter {
  readonly parameters: Stand[] = [];
  /** Lines, each with the place in the journal that it belongs at. */
  private readonly lines: { index: number; text: string }[] = [];
  private readonly readings = new Map<string, Stand>();
  private readonly stands: Stand[];
  private readonly names: Names;
  private readonly material: Material;

  constructor(material: Material) {
    this.material = material;
    this.stands = [...material.known];
    this.names = new Names(material.known.map(({ name }) => name));
  }

  get body(): string[] {
    return [...this.lines].sort((a, b) => a.index - b.index).map(({ text }) => text);
  }

  add(index: number, text: string): void {
    this.lines.push({ index, text });
  }

  /** A text of the page's, which may repeat what a variable holds. */
  text(text: string, more: Stand[] = []): string {
    const applies = ({ value }: Stand) => value === text || value.length >= SHORTEST_STAND;
    return joined(cutAt(text, [...more, ...this.stands.filter(applies)]));
  }

  address(address: string): string {
    const whole = this.stands.filter(({ value }) => /^\w+:\/\//.test(value) && address.startsWith(value));
    return joined(cutAt(address, [...whole, ...inAddresses(this.stands, (name) => `quoted(${name})`)]));
  }

  control({ role, name, near }: Target): string {
    const surroundings = near === undefined ? '' : `, near=${this.text(near)}`;
    return `control(${pythonString(role)}, ${this.text(name)}${surroundings})`;
  }

  /** What was typed into a field, or chosen in it, at this place in the journal. */
  input(typed: string, field: string, index: number): string {
    const { task, sights, known, makesParameters } = this.material;
    const value = typed.replace(/\n$/, '');
    const isGiven = value.trim() !== '' && wholly(value, 'i').test(task);
    const isTelling = value.length >= SHORTEST_STAND;
    let stand = (isTelling ? this.stands : known).find((one) => one.value === value);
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
    return joined(value === typed ? [stand] : [stand, '\n']);
  }

  /** The argument of `done`. Whatever cannot be read afresh is in `old`. */
  answer({ answer, data }: Pick<RunResult, 'answer' | 'data'>): { text: string; readsPage: boolean } {
    const { task, sights, known } = this.material;
    const inputs = [...known, ...this.parameters];
    const context = {
      given: [task, ...inputs.map(({ value }) => value)].join('\n'),
      parameters: this.stands.map(({ value }) => value),
    };
    let readsPage = false;
    const leaf = (value: string | number | boolean, key: string): string => {
      const text = String(value);
      if (typeof value === 'boolean') return `old(${pythonLiteral(value)})`;
      const variable = this.stands.find((one) => one.value === text && (key || !inputs.includes(one)));
      if (variable || text === '') return variable?.name ?? '""';
      const subject = `${task} ${key || text}`;
      // The page may write 24.5 as 24.50.
      const forms =
        typeof value === 'number'
          ? [
              text,
              value.toFixed(2),
              value.toLocaleString('en', { minimumFractionDigits: 2 }),
              value.toLocaleString('en'),
            ]
          : [text];
      const tried = forms.map((form) => ({ form, ...traceAnswer(form, sights, { ...context, subject }) }));
      const { form = text, traces = [], isFresh } = tried.find((one) => one.isFresh) ?? tried[0] ?? {};
      readsPage ||= traces.length > 0;
      const written =
        traces.length > 0
          ? this.text(
              form,
              traces.map((trace) => this.read(trace)),
            )
          : pythonLiteral(value);
      return isFresh ? written : `old(${written})`;
    };
    const text = pythonLiteral(data ?? answer, leaf);
    return { text, readsPage };
  }

  private read({ value, place: { near, column, like }, index }: Trace): Stand {
    const keywords = Object.entries({ column, like }).flatMap(([key, one]) =>
      one ? `${key}=${pythonString(one)}` : [],
    );
    // A label may repeat only what was known by the time that it is read.
    const earlier = this.stands.filter((stand) => ![...this.readings.values()].includes(stand));
    const call = `text(${[
      joined(
        cutAt(
          near,
          earlier.filter((one) => one.value.length >= SHORTEST_STAND),
        ),
      ),
      ...keywords,
    ].join(', ')})`;
    const key = `${call} ${value}`;
    const known = this.readings.get(key);
    if (known) return known;
    const stand = { name: this.names.after(column ?? near), value };
    this.readings.set(key, stand);
    this.add(index, `${stand.name} = ${call}`);
    return stand;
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
