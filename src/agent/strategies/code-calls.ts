import { type Action, signatureOf } from '../../core/action.ts';
import { type Message, message } from '../../core/message.ts';
import type { Cell, HostFunction, HostReply } from '../../sandbox/sandbox.ts';
import { controlArguments } from '../bind-call.ts';
import type { CallResult } from '../call-result.ts';
import type { RunContext } from '../run-context.ts';
import type { CellScreen } from './cell-screen.ts';
import { callFromPython } from './code-values.ts';

const MAX_CALLS = 500;

/** The calls of one cell. Each goes through the Operator, as a call on a line of its own does. */
export class CellCalls {
  readonly results: CallResult[] = [];
  /** Why the cell was stopped before a call. */
  halted: Message | undefined;
  /** What the last call gave back to Python, or raised there. */
  returned: unknown;
  private readonly run: RunContext;

  private readonly screen: CellScreen;

  constructor(run: RunContext, screen: CellScreen) {
    this.screen = screen;
    this.run = run;
  }

  cell(code: string): Cell {
    const calls = this.run.operator.actions.map(
      (action): HostFunction => ({
        name: action.name,
        signature: signatureOf(action),
        call: (args, keywords) => this.call(action, args, keywords),
      }),
    );
    return { code, functions: [...calls, this.screen.source], variables: this.screen.variables };
  }

  private async call(action: Action, args: unknown[], keywords: Record<string, unknown>): Promise<HostReply> {
    const { operator, prompts, signal } = this.run;
    const previous = this.results.at(-1);
    if (this.halted || previous?.ending) return { halt: true };
    const unseen = previous && (action.ends || previous.bound?.action.last);
    if (unseen || this.results.length >= MAX_CALLS) {
      const reason = unseen ? 'unseen' : 'limit';
      this.halted = message('effects/not-run', { calls: [action.name], reason, limit: MAX_CALLS });
      return { halt: true };
    }
    const call = callFromPython(action, args, keywords);
    await this.screen.reveal(controlArguments(call, [action])[0]);
    const result = await operator.perform(call, signal, this.run.notation);
    this.results.push(result);
    if (result.ending) return { halt: true };
    const text = result.says.map((said) => prompts.render(said)).join('\n');
    this.returned = result.value === undefined ? text : result.value;
    return result.ok ? { value: this.returned } : { error: text };
  }
}
