import { ActionError } from '../../core/errors.ts';
import { controlById } from '../../core/find-control.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import { hasState, type Screen } from '../../core/screen.ts';
import type { WholePage } from '../../core/survey.ts';
import type { HostFunction } from '../../sandbox/sandbox.ts';
import type { RunContext } from '../run-context.ts';
import { fingerprint } from '../screen-change.ts';
import { screenData } from './code-values.ts';

const PARTS = ['tables', 'links', 'controls', 'rows', 'text'] as const;
type Part = (typeof PARTS)[number];

const hidesSome = ({ above, below, cut, nodes }: Screen): boolean =>
  Boolean(above || below || cut) || nodes.some((node) => hasState(node, 'scrollable'));

/** The variable `screen` of a model's cells. It stands for the whole page, which is read only if the code uses it. */
export class CellScreen {
  private readonly warnings = new Map<string, Message>();
  private latest: { screen: Screen; key: number; variables: object; page?: Promise<WholePage | undefined> } | undefined;
  private readonly run: RunContext;

  constructor(run: RunContext) {
    this.run = run;
  }

  /** The same screen gives the same object, so that it is not sent again. */
  readonly variables = async (): Promise<object> => (await this.current()).variables;

  /** What Python calls for a part that it does not have yet. */
  readonly source: HostFunction = {
    name: '__screen__',
    signature: '',
    call: async ([key, name]) => {
      try {
        const part = PARTS.find((one) => one === name);
        if (!part || key !== (await this.current()).key) throw new ActionError(message('errors/python/old-screen'));
        return { value: part === 'tables' ? await this.tables() : await this.part(part) };
      } catch (error) {
        if (!(error instanceof ActionError)) throw error;
        return { error: this.run.prompts.render(this.run.operator.admit(error.advice)) };
      }
    },
  };

  /** Says which of the parts that the code has used since were not whole. */
  takeWarnings(): Message[] {
    const warnings = [...this.warnings.values()];
    this.warnings.clear();
    return warnings;
  }

  /** Scrolls to a control whose id came from the whole page, so that guards and the journal know what it is. */
  async reveal(id: unknown): Promise<void> {
    if (typeof id !== 'number' || controlById((await this.current()).screen, id)) return;
    await this.run.operator.reveal(id, this.run.signal);
  }

  private async current(): Promise<NonNullable<CellScreen['latest']>> {
    const screen = await this.run.operator.current(this.run.signal);
    const { latest } = this;
    if (latest?.screen === screen) return latest;
    const key = latest && fingerprint(latest.screen) === fingerprint(screen) ? latest.key : (latest?.key ?? 0) + 1;
    const { title, location, above = 0, below = 0 } = screen;
    const variables = { screen: { title, location, above, below, $lazy: { key, names: PARTS } } };
    this.latest = { screen, key, variables };
    return this.latest;
  }

  /** Undefined where there are no pages, and while a browser's own dialog is all that can be read. */
  private async page(): Promise<WholePage | undefined> {
    const now = await this.current();
    const { kind = 'dialog' } = now.screen.front ?? {};
    if (kind !== 'dialog' && kind !== 'overlay') return undefined;
    now.page ??= this.run.operator.wholePage(this.run.signal);
    return now.page;
  }

  private async part(part: Exclude<Part, 'tables'>): Promise<unknown> {
    const { screen } = await this.current();
    const page = await this.page();
    if (page) this.run.evidence.read(page.location, 'page', page);
    if (page ? page.partial : hidesSome(screen)) this.warn(part, page ? 'page' : 'view');
    else if (page && screen.front && (part === 'rows' || part === 'text')) this.warn(part, 'front');
    return screenData(page ?? screen)[part];
  }

  private async tables(): Promise<unknown> {
    const { operator, evidence, signal } = this.run;
    const tables = await operator.tables(signal);
    if (!tables) throw new ActionError(message('errors/python/no-tables'));
    if (tables.some(({ partial }) => partial)) this.warn('tables', 'time');
    const lines = tables.flatMap(({ columns, rows }) => [columns, ...rows]).map((cells) => cells.join(' | '));
    evidence.read((await this.current()).screen.location, 'tables', escapeTags(lines.filter(Boolean).join('\n')));
    return tables.map(({ columns, rows, origin }) => ({ $table: { label: origin?.label ?? '', columns, rows } }));
  }

  private warn(part: Part, reason: 'view' | 'page' | 'front' | 'time'): void {
    this.warnings.set(part, message('effects/python/partial', { part, reason }));
  }
}
