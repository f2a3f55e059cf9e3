export class Scope<Held> {
  readonly own: Map<string, Held>;
  private readonly parent: Scope<Held> | undefined;

  constructor(parent?: Scope<Held>, own = new Map<string, Held>()) {
    this.parent = parent;
    this.own = own;
  }

  get(name: string): Held | undefined {
    const value = this.own.get(name);
    return value === undefined ? this.parent?.get(name) : value;
  }

  names(): string[] {
    return [...this.own.keys(), ...(this.parent?.names() ?? [])];
  }
}
