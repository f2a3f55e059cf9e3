import type { Bounds } from '../../../core/screen.ts';
import type { Bus } from './bus.ts';

type Reference = [destination: string, path: string];

const PROPERTIES = 'org.freedesktop.DBus.Properties';
const LABELLED_BY = 2;
const SCREEN_COORDINATES = 0;
/** GTK 3 puts what is not drawn at the least 32-bit number. */
const NOWHERE = -(2 ** 30);

const STATE_BITS = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focused: 12,
  multiline: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  required: 33,
  invalid: 36,
  readOnly: 43,
};

export type States = (state: keyof typeof STATE_BITS) => boolean;

/** One object of the AT-SPI protocol. */
export class Accessible {
  readonly handle: string;
  readonly destination: string;
  private readonly path: string;
  private readonly bus: Bus;

  constructor(bus: Bus, handle: string) {
    this.bus = bus;
    this.handle = handle;
    this.destination = handle.slice(0, handle.indexOf('/'));
    this.path = handle.slice(this.destination.length);
  }

  call<Value>(part: string, member: string, signature?: string, ...body: unknown[]): Promise<Value | undefined> {
    const { destination, path } = this;
    const name = part === PROPERTIES ? part : `org.a11y.atspi.${part}`;
    return this.bus.call({ destination, path, interface: name, member, signature, body });
  }

  async property<Value>(part: string, name: string): Promise<Value | undefined> {
    return (await this.call<[unknown, [Value]]>(PROPERTIES, 'Get', 'ss', `org.a11y.atspi.${part}`, name))?.[1][0];
  }

  async setNumber(value: number): Promise<void> {
    await this.call(PROPERTIES, 'Set', 'ssv', 'org.a11y.atspi.Value', 'CurrentValue', ['d', value]);
  }

  async name(): Promise<string> {
    return (await this.property<string>('Accessible', 'Name')) ?? '';
  }

  text(): Promise<string | undefined> {
    return this.call('Text', 'GetText', 'ii', 0, -1);
  }

  /** Whether GTK itself made it, as a program may mix widgets of its own with GTK's. */
  async isGtk(): Promise<boolean> {
    const attributes = await this.call<[string, string][]>('Accessible', 'GetAttributes');
    return attributes?.some(([name, value]) => name === 'toolkit' && value === 'gtk') ?? false;
  }

  /** The first selection, in the toolkit's own offsets. */
  async selection(): Promise<[number, number] | undefined> {
    const { destination, path } = this;
    const request = { destination, path, interface: 'org.a11y.atspi.Text', member: 'GetSelection' };
    const [from = 0, to = 0] = (await this.bus.callForAll<number[]>({ ...request, signature: 'i', body: [0] })) ?? [];
    return from === to || from < 0 || to < 0 ? undefined : [Math.min(from, to), Math.max(from, to)];
  }

  async parent(): Promise<Accessible | undefined> {
    return this.follow(await this.property('Accessible', 'Parent'));
  }

  async cellAt(row: number, column: number): Promise<Accessible | undefined> {
    return this.follow(await this.call('Table', 'GetAccessibleAt', 'ii', row, column));
  }

  /** Another object on the same bus. */
  other(handle: string): Accessible {
    return new Accessible(this.bus, handle);
  }

  async childCount(): Promise<number> {
    return (await this.property<number>('Accessible', 'ChildCount')) ?? 0;
  }

  async states(): Promise<States> {
    const words = (await this.call<number[]>('Accessible', 'GetState')) ?? [];
    return (state) => Boolean(((words[STATE_BITS[state] >> 5] ?? 0) >>> (STATE_BITS[state] & 31)) & 1);
  }

  /** In the toolkit's own units, and for GTK 4 from the window's corner. */
  async extents(): Promise<Bounds | undefined> {
    const extents = await this.call<number[]>('Component', 'GetExtents', 'u', SCREEN_COORDINATES);
    const [x = NOWHERE, y = NOWHERE, width = 0, height = 0] = extents ?? [];
    return x > NOWHERE && y > NOWHERE ? { x, y, width, height } : undefined;
  }

  async children(): Promise<Accessible[]> {
    const references = (await this.call<Reference[]>('Accessible', 'GetChildren')) ?? [];
    return references.flatMap((reference) => this.follow(reference) ?? []);
  }

  async child(index: number): Promise<Accessible | undefined> {
    return this.follow(await this.call('Accessible', 'GetChildAtIndex', 'i', index));
  }

  async childAt(x: number, y: number): Promise<Accessible | undefined> {
    const hit = this.follow(await this.call('Component', 'GetAccessibleAtPoint', 'iiu', x, y, SCREEN_COORDINATES));
    return hit?.handle === this.handle ? undefined : hit;
  }

  async selectedChild(): Promise<Accessible | undefined> {
    return this.follow(await this.call('Selection', 'GetSelectedChild', 'i', 0));
  }

  offsetAt(x: number, y: number): Promise<number | undefined> {
    return this.call('Text', 'GetOffsetAtPoint', 'iiu', x, y, SCREEN_COORDINATES);
  }

  label(): Promise<Accessible | undefined> {
    return this.related(LABELLED_BY);
  }

  async related(relation: number): Promise<Accessible | undefined> {
    const relations = await this.call<[number, Reference[]][]>('Accessible', 'GetRelationSet');
    return this.follow(relations?.find(([type]) => type === relation)?.[1][0]);
  }

  private follow(reference: Reference | undefined): Accessible | undefined {
    return reference?.[0] && !reference[1].endsWith('/null') ? new Accessible(this.bus, reference.join('')) : undefined;
  }
}
