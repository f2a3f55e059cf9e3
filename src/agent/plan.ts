import type { Emit, EventOf, RunEvent, Subgoal } from '../core/events.ts';

type Draft = Pick<Subgoal, 'goal' | 'offScreen' | 'python'>;

/** The ids that each subgoal depends on. */
export type Graph = ReadonlyMap<number, number[]>;

const isOver = ({ status }: Subgoal): boolean => status === 'done' || status === 'failed';

/** A run's subgoals, past and future. It stays empty under a strategy that makes no plan. */
export class Plan {
  subgoals: readonly Subgoal[];
  /** Whether the run has turned to planning. */
  inUse: boolean;
  private lastId: number;
  private readonly emit: Emit;

  /** Starts from the last plan in `past`. What was under way then is to be done again. */
  constructor(emit: Emit, past: readonly RunEvent[]) {
    const plans = past.filter((event) => event.type === 'planned');
    this.emit = emit;
    this.inUse = plans.length > 0;
    this.lastId = plans.reduce((last, { ids }) => Math.max(last, ...ids), 0);
    this.subgoals = (plans.at(-1)?.subgoals ?? []).map((one) => (isOver(one) ? one : { ...one, status: 'pending' }));
  }

  /** The subgoal that the executor is working on. */
  get current(): Subgoal | undefined {
    return this.subgoals.find(({ status, offScreen }) => status === 'active' && !offScreen);
  }

  get over(): Subgoal[] {
    return this.subgoals.filter(isOver);
  }

  get pending(): Subgoal[] {
    return this.subgoals.filter(({ status }) => status === 'pending');
  }

  /** The pending subgoals that wait for nothing. */
  get ready(): Subgoal[] {
    const done = new Set(this.subgoals.filter(({ status }) => status === 'done').map(({ id }) => id));
    return this.pending.filter(({ after }) => after.every((id) => done.has(id)));
  }

  /** The pending subgoals that depend on a failed one, directly or through others. */
  get blocked(): Subgoal[] {
    const lost = new Set(this.subgoals.filter(({ status }) => status === 'failed').map(({ id }) => id));
    const { pending } = this;
    for (const id of lost) for (const one of pending) if (one.after.includes(id)) lost.add(one.id);
    return pending.filter(({ id }) => lost.has(id));
  }

  /**
   * Puts `drafts` in the place of the pending subgoals `old`, ahead of the others. Until it is linked, the new plan
   * runs in its order. Returns whether anything new was written.
   */
  replace(old: Subgoal[], drafts: Draft[]): boolean {
    const gist = (list: Draft[]) =>
      JSON.stringify(list.map(({ goal, offScreen, python }) => [goal, offScreen, python]));
    if (this.blocked.length === 0 && gist(old) === gist(drafts)) return false;
    const fresh = drafts.map((draft): Subgoal => ({ id: ++this.lastId, ...draft, after: [], status: 'pending' }));
    let pending = [...fresh, ...this.pending.filter((one) => !old.includes(one))];
    if (fresh.length > 0) {
      pending = pending.map((one, index, all) => ({
        ...one,
        after: all
          .slice(0, index)
          .slice(-1)
          .map(({ id }) => id),
      }));
    }
    this.subgoals = [...this.over, ...pending];
    this.announce('written', fresh);
    return fresh.length > 0;
  }

  link(graph: Graph): void {
    this.update('linked', this.pending, ({ id, after }) => ({ after: graph.get(id) ?? after }));
  }

  begin(subgoals: Subgoal[]): void {
    this.update('began', subgoals, () => ({ status: 'active' }));
  }

  end(subgoal: Subgoal, success: boolean, result: string): void {
    this.update('ended', [subgoal], () => ({ status: success ? 'done' : 'failed', result }));
  }

  /** Subgoals are replaced, never changed, so that an event keeps what it said. */
  private update(
    change: EventOf<'planned'>['change'],
    some: Subgoal[],
    edit: (one: Subgoal) => Partial<Subgoal>,
  ): void {
    this.subgoals = this.subgoals.map((one) => (some.some(({ id }) => id === one.id) ? { ...one, ...edit(one) } : one));
    this.announce(change, some);
  }

  private announce(change: EventOf<'planned'>['change'], some: Subgoal[]): void {
    this.emit({ type: 'planned', change, subgoals: [...this.subgoals], ids: some.map(({ id }) => id) });
  }
}
