import { type Message, message } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import { describeCell, succeeded } from '../../sandbox/describe-cell.ts';
import { type CellResult, Sandbox, type SandboxOptions } from '../../sandbox/sandbox.ts';
import { shorten } from '../../util/text.ts';
import type { CallResult } from '../call-result.ts';
import { type Dialect, decide } from '../dialect.ts';
import type { Step } from '../history.ts';
import { loop } from '../loop.ts';
import type { RunContext } from '../run-context.ts';
import { fingerprint } from '../screen-change.ts';
import { userText } from '../step-request.ts';
import { CellScreen } from './cell-screen.ts';
import { CellCalls } from './code-calls.ts';
import { codeForms, parseCodeReply } from './code-reply.ts';
import type { Strategy } from './strategy.ts';

/** Of a long run of calls, the model is told of the first and the last few. */
const [FIRST_TOLD, LAST_TOLD] = [3, 5];
const MAX_TOLD_CHARACTERS = 300;

const note = (call: string, ok: boolean, says: Message[], screen: Screen): CallResult => ({
  call,
  ok,
  changed: false,
  says,
  sent: [],
  screen,
});

/** The calls as the model is told of them. What Python took as a value is shortened: it can be printed. */
function retell(results: CallResult[], lastIsWhole: boolean, { prompts }: RunContext): CallResult[] {
  const brief = (result: CallResult): CallResult => {
    const isWhole = lastIsWhole && result === results.at(-1);
    const says = result.says.map((said) => {
      const text = prompts.render(said);
      if (isWhole || text.length <= MAX_TOLD_CHARACTERS) return said;
      return message('effects/python/shortened', { text: shorten(text, MAX_TOLD_CHARACTERS) });
    });
    const label = message('effects/python/call', { call: shorten(result.call, 80) });
    return { ...result, says: results.length > 1 ? [label, ...says] : says };
  };
  const between = results.slice(FIRST_TOLD, -LAST_TOLD);
  const [first] = between;
  if (!first || between.length < 2) return results.map(brief);
  const gap = message('effects/python/more-calls', {
    count: between.length,
    failed: between.filter(({ ok }) => !ok).length,
    sent: between.flatMap(({ sent }) => sent).length,
  });
  const [start, end] = [results.slice(0, FIRST_TOLD), results.slice(-LAST_TOLD)];
  return [...start.map(brief), note('…', true, [gap], first.screen), ...end.map(brief)];
}

/** Whether a cell's final expression is only what its last call returned. */
const echoesCall = ({ echo }: CellResult, { returned }: CellCalls): boolean =>
  typeof returned === 'string' &&
  echo !== undefined &&
  returned.startsWith(echo.head) &&
  returned.endsWith(echo.tail) &&
  [...returned].length === [...echo.head, ...echo.tail].length + echo.dropped;

class Python implements Dialect {
  readonly isPython = true;
  readonly forms = codeForms;
  private screen: CellScreen | undefined;
  private readonly sandbox: Sandbox;
  private lastIdleCell = '';

  constructor(sandbox: Sandbox) {
    this.sandbox = sandbox;
  }

  async carryOut(reply: string, step: Step, run: RunContext): Promise<void> {
    const { operator, signal } = run;
    const { thought, code } = parseCodeReply(reply);
    decide(step, run, thought, [code]);
    step.action = userText(step.action);
    const screen = await operator.current(signal);
    this.screen ??= new CellScreen(run);
    const calls = new CellCalls(run, this.screen);
    const result = await this.sandbox.run(calls.cell(code), signal);
    const { results, halted } = calls;

    const echoed = echoesCall(result, calls);
    const own = { ...result, echo: echoed ? undefined : result.echo };
    const said = describeCell(code, own, operator.redact);
    const text = run.prompts.render(said);
    // A cell with no call escapes the guard against repeats, so its repeats are counted as failures here.
    const idleCell = results.length === 0 ? JSON.stringify([code, text, fingerprint(screen)]) : '';
    const repeated = idleCell !== '' && idleCell === this.lastIdleCell;
    this.lastIdleCell = idleCell;
    if (repeated) step.advice.push(message('errors/python/repeated'));

    const ok = succeeded(result);
    const isNews = results.length === 0 || !ok || Boolean(own.echo || own.output.head);
    run.emit({ type: 'computed', role: 'agent', code: step.action, ok, text: isNews ? text : '' });
    step.results = results.length > 0 ? results : [note(step.action, ok && !repeated, [said], screen)];
    step.told = retell(results, echoed || !ok, run);
    if (isNews) step.told.push(note(step.action, ok, [said], screen));
    step.output = isNews ? [said] : [];
    step.advice.push(...this.screen.takeWarnings(), ...(halted ? [halted] : []));
  }
}

/** Gives one loop an interpreter, for as long as it works. */
export async function inPython<Result>(options: SandboxOptions, work: (python: Dialect) => Promise<Result>) {
  const sandbox = new Sandbox(options);
  try {
    return await work(new Python(sandbox));
  } finally {
    await sandbox.close();
  }
}

/** The same loop as `direct`, but each action is a cell of Python. */
export const codeStrategy =
  (options: SandboxOptions): Strategy =>
  (run) =>
    inPython(options, (python) => loop(run, python));
